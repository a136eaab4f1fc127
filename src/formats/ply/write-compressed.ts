import type { ReadContext } from '../../core/context.ts';
import { coefficientCount, type SplatSource } from '../../data/splat/source.ts';
import { type Encoded, holdRows } from '../splat-rows/held-rows.ts';
import { CHUNK_SPLATS, RANGES, WORDS } from './compressed-splats.ts';
import { headerStart } from './write-splats.ts';

const ORDERING_BYTES = 2 ** 17;

function headerOf(source: SplatSource, count: number): string {
  const element = (name: string, length: number, type: string, names: string[]): string[] =>
    names.length > 0 ? [`element ${name} ${length}`, ...names.map((each) => `property ${type} ${each}`)] : [];
  const harmonics = Array.from({ length: 3 * coefficientCount(source.shDegree) }, (_, index) => `f_rest_${index}`);
  const lines = [
    ...element('chunk', Math.ceil(count / CHUNK_SPLATS), 'float', RANGES),
    ...element('vertex', count, 'uint', WORDS),
    ...element('sh', count, 'uchar', harmonics),
  ];
  return `${headerStart(source)}${lines.join('\n')}\nend_header\n`;
}

/** SuperSplat's compressed PLY, of the splats that are kept. */
export async function encodeCompressedPly(
  source: SplatSource,
  minOpacity: number,
  context: ReadContext,
): Promise<Encoded> {
  const harmonicsBytes = 3 * coefficientCount(source.shDegree);
  using held = await holdRows(source, minOpacity, source.count * (21 + harmonicsBytes) + ORDERING_BYTES, context);
  const { arena, rows, rowBytes, count } = held;
  const ranges = arena.allocate(Uint8Array, 4 * RANGES.length * Math.ceil(count / CHUNK_SPLATS));
  const records = arena.allocate(Uint8Array, 4 * WORDS.length * count);
  const harmonics = arena.allocate(Uint8Array, harmonicsBytes * count + 4).subarray(0, -4);
  const errorOf = ({ byteOffset }: Uint32Array): number =>
    arena.kernels.packChunkPositions(rows, rowBytes, byteOffset, count, ranges.byteOffset, records.byteOffset);

  const spare = arena.allocate(Uint8Array, ORDERING_BYTES).byteOffset;
  arena.kernels.orderChunks(rows, rowBytes, held.order.byteOffset, count, spare);
  // Splats that come from such a file lose nothing in their own order.
  const own = arena.allocate(Uint32Array, count);
  for (let index = 0; index < count; index++) own[index] = index;
  const order = errorOf(own) <= errorOf(held.order) ? own : held.order;
  if (order === own) errorOf(own);
  arena.kernels.packChunks(
    rows,
    rowBytes,
    order.byteOffset,
    count,
    ranges.byteOffset,
    records.byteOffset,
    harmonics.byteOffset,
  );
  return {
    pieces: [Buffer.from(headerOf(source, count)), ranges.slice(), records.slice(), harmonics.slice()],
    kept: count,
  };
}
