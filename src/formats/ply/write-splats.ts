import type { OutputFile, ReadContext } from '../../core/context.ts';
import { columnPicker, ZEROS } from '../../splat/plain-rows.ts';
import type { SplatLayout, SplatSource } from '../../splat/source.ts';
import { type RecordFormat, writeRecords } from '../splats/records.ts';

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

/** Writes a binary PLY whose header claims `claimed` splats, and tells how many it really holds. */
export async function writePly(
  source: SplatSource,
  minOpacity: number,
  claimed: number,
  file: OutputFile,
  context: ReadContext,
): Promise<number> {
  const properties = propertiesOf(source.layout);
  const lines = properties.map(([name]) => `property float ${name}\n`);
  await file.write(`ply\nformat binary_little_endian 1.0\nelement vertex ${claimed}\n${lines.join('')}end_header\n`);
  const format: RecordFormat = {
    bytes: 4 * properties.length,
    encoder: (arena) =>
      columnPicker(
        arena,
        properties.map(([, column]) => column),
      ),
  };
  return writeRecords(source, minOpacity, format, file, context);
}
