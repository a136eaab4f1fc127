import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { BLOCK_ROWS, Block, plainSource, type Step } from '../splat-rows/blocks.ts';
import { COLOR, FIRST_HARMONIC, OPACITY, POSITION, ROTATION, SCALE } from '../splat-rows/columns.ts';
import { checkCounts, ELEMENT_READER_BYTES, ElementReader, type PlyColumn } from './elements.ts';
import type { PlyHeader } from './header.ts';
import { findOrigin } from './origin.ts';
import { findHarmonics } from './splat-layout.ts';
import { Properties } from './vertex-properties.ts';

function findScales(properties: Properties): PlyColumn[] | undefined {
  const solid = properties.find(SCALE, 'scale_0 scale_1 scale_2', 'scale_x scale_y scale_z');
  const flat = properties.find(SCALE, 'scale_0 scale_1')?.concat({ to: SCALE[2], bias: -Infinity });
  const round = properties.names.includes('scale_2') ? undefined : properties.find(SCALE, 'scale_0 scale_0 scale_0');
  return solid ?? flat ?? round;
}

function refuse(missing: string[]): never {
  if (missing.includes('scale_0 to 2') && missing.includes('rot_0 to 3')) {
    throw new AssetError(
      'point-cloud',
      'It is a point cloud, with no splat sizes or rotations. Export a Gaussian splat PLY instead.',
    );
  }
  throw new AssetError(
    'missing-properties',
    `Its vertices lack ${missing.join(' and ')}. Export it as a standard Gaussian splat PLY.`,
  );
}

/** Splats in a PLY of any encoding and property types, wherever its vertices lie. */
export function anyPlySource(file: InputFile, header: PlyHeader): SplatSource {
  const vertex = header.elements.find(({ name }) => name === 'vertex');
  if (!vertex) throw new AssetError('no-splats', 'The PLY has no vertices. Export a Gaussian splat PLY instead.');
  const properties = new Properties(vertex);
  properties.takeShortsForHalves();
  const needed = {
    'x, y, z': properties.find(POSITION, 'x y z'),
    'scale_0 to 2': findScales(properties),
    'rot_0 to 3': properties.find(ROTATION, 'rot_0 rot_1 rot_2 rot_3', 'rot_w rot_x rot_y rot_z'),
    'f_dc_0 to 2': properties.find(COLOR, 'f_dc_0 f_dc_1 f_dc_2') ?? properties.colors(COLOR),
  };
  const missing = Object.entries(needed).flatMap(([names, found]) => (found ? [] : [names]));
  if (missing.length > 0) refuse(missing);
  const { shDegree, harmonics } = findHarmonics(properties.names);
  const rest = harmonics.map((name, index) => properties.find([FIRST_HARMONIC + index], name));
  checkCounts(header, vertex, file.size);
  const [position = [], ...others] = Object.values(needed);
  const origin = findOrigin(file, header, vertex, position);
  const shifted = position.map((column, axis) => ({ ...column, shift: origin && -origin[axis] }));
  const filter = properties.find([0], 'filter_3d');
  const columns = [shifted, ...others, ...rest].flatMap((found) => found ?? []).concat(properties.opacity(OPACITY));

  const source = plainSource('ply', vertex.count, shDegree, (context) => {
    const block = new Block(shDegree, 2 * ELEMENT_READER_BYTES);
    const { arena, rows, rowBytes } = block;
    const reader = (): ElementReader => new ElementReader(arena, context.open(file.path), header);
    const read = reader().columns(vertex, columns, rowBytes);
    const steps: Step[] = [(_, count) => read(count, rows)];
    if (filter) {
      const readFilters = reader().columns(vertex, filter, 4);
      const filters = arena.allocate(Float32Array, BLOCK_ROWS).byteOffset;
      steps.push(
        (_, count) => readFilters(count, filters),
        (_, count) => arena.kernels.applyMipFilter(rows, rowBytes, count, filters),
      );
    }
    // Records may differ in size, so none can be skipped.
    return { read: block.cursor(vertex.count, steps).read };
  });
  // Mip-Splatting, which alone writes this filter, always trains with antialiasing.
  return { ...source, origin, antialiased: filter !== undefined };
}
