import type { OutputFile, ReadContext } from '../../core/context.ts';
import { columnPicker, ZEROS } from '../../data/splat/plain-rows.ts';
import type { SplatLayout, SplatSource } from '../../data/splat/source.ts';
import { type RecordFormat, writeRecords } from '../splat-rows/records.ts';

/** A binary PLY's first lines. The comment is Brush's, which SuperSplat and splat-transform read too. */
export const headerStart = ({ antialiased }: SplatSource): string =>
  `ply\nformat binary_little_endian 1.0\n${antialiased ? 'comment SplatRenderMode: mip\n' : ''}`;

/** The properties of the original 3DGS code, in its order, which the strictest importers need. */
function propertiesOf(layout: SplatLayout): [name: string, column: number][] {
  const series = (prefix: string, columns: number[]): [string, number][] =>
    columns.map((column, index) => [prefix + index, column]);
  return [
    ...['x', 'y', 'z'].map((name, axis): [string, number] => [name, layout.position[axis]]),
    ...['nx', 'ny', 'nz'].map((name): [string, number] => [name, ZEROS]),
    ...series('f_dc_', layout.color),
    ...series('f_rest_', layout.harmonics),
    ['opacity', layout.opacity],
    ...series('scale_', layout.scale),
    ...series('rot_', layout.rotation),
  ];
}

/** Writes the splats that are kept as a binary PLY, and tells how many. `start` gives the file, empty, each time. */
export async function writePly(
  source: SplatSource,
  minOpacity: number,
  start: (again: boolean) => OutputFile | Promise<OutputFile>,
  context: ReadContext,
): Promise<number> {
  const properties = propertiesOf(source.layout);
  const columns = properties.map(([, column]) => column);
  const format: RecordFormat = { bytes: 4 * columns.length, encoder: (arena) => columnPicker(arena, columns) };
  async function write(file: OutputFile, claimed: number): Promise<number> {
    const lines = properties.map(([name]) => `property float ${name}\n`);
    await file.write(`${headerStart(source)}element vertex ${claimed}\n${lines.join('')}end_header\n`);
    return writeRecords(source, minOpacity, format, file, context);
  }
  // The count comes before the splats. Usually all are kept, and then one pass is enough.
  const kept = await write(await start(false), source.count);
  return kept === source.count ? kept : write(await start(true), kept);
}
