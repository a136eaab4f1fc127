import type { InputFile } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { BLOCK_ROWS, Block } from '../splat-rows/blocks.ts';
import { ELEMENT_READER_BYTES, ElementReader, type PlyColumn } from './elements.ts';
import type { PlyElement, PlyHeader } from './header.ts';

/** Floats keep a tenth of a millimetre up to here. */
const NEAR = 1024;

/** A point among the vertices, if they lie too far out for floats and the file has more digits than those. */
export function findOrigin(
  file: InputFile,
  header: PlyHeader,
  vertex: PlyElement,
  position: PlyColumn[],
): Vec3 | undefined {
  if (header.encoding !== 'ascii' && position.every(({ property }) => property?.type !== 'double')) return undefined;
  const block = new Block(0, ELEMENT_READER_BYTES);
  using arena = block.arena;
  const count = Math.min(vertex.count, BLOCK_ROWS);
  new ElementReader(arena, file, header).columns(vertex, position, 12)(count, block.rows);
  const origin = [0, 1, 2].map((axis) => {
    const values = block.values.subarray(0, 3 * count).filter((value, at) => at % 3 === axis && Number.isFinite(value));
    return Math.round(values.sort()[values.length >> 1] ?? 0);
  });
  return origin.some((value) => Math.abs(value) > NEAR) ? (origin as Vec3) : undefined;
}
