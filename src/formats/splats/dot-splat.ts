import type { OutputFile, ReadContext } from '../../core/context.ts';
import { columnsOf } from '../../splat/scan.ts';
import { type SplatSource, withoutHarmonics } from '../../splat/source.ts';
import { BLOCK_ROWS, Block, cutShort, plainSource } from './blocks.ts';
import { adjacent, compileColumns, POSITION, ROTATION, rgbaBytes, SCALE } from './columns.ts';
import { type RecordFormat, writeRecords } from './records.ts';

const RECORD_BYTES = 32;

const COLUMNS = [
  ...adjacent(POSITION, { type: 'float', offset: 0 }),
  ...adjacent(SCALE, { type: 'float', offset: 12, curve: 'log' }),
  ...rgbaBytes(24),
  ...adjacent(ROTATION, { type: 'uchar', offset: 28, gain: 1 / 128, bias: -1 }),
];

/** antimatter15's `.splat`: 32 bytes a splat, with no header and no harmonics. */
export function readDotSplat(path: string, context: ReadContext): SplatSource {
  const { size } = context.open(path);
  if (size % RECORD_BYTES !== 0) throw cutShort('it ends inside a splat');
  const total = size / RECORD_BYTES;
  return plainSource('splat', total, 0, (passContext) => {
    const file = passContext.open(path);
    const block = new Block(0);
    const records = block.arena.allocate(Uint8Array, BLOCK_ROWS * RECORD_BYTES);
    const read = compileColumns(block.arena, COLUMNS, { recordBytes: RECORD_BYTES, rowBytes: block.rowBytes });
    return block.cursor(total, [
      (first, count) => {
        file.readSync(records.subarray(0, count * RECORD_BYTES), first * RECORD_BYTES);
        read(records.byteOffset, count, block.rows);
      },
    ]);
  });
}

/** Writes the splats that are kept, and tells how many. */
export function writeDotSplat(
  whole: SplatSource,
  minOpacity: number,
  file: OutputFile,
  context: ReadContext,
): Promise<number> {
  const source = withoutHarmonics(whole);
  const format: RecordFormat = {
    bytes: RECORD_BYTES,
    encoder(arena) {
      const columns = columnsOf(source.layout, arena).byteOffset;
      return (addresses, target) =>
        arena.kernels.encodeDotSplat(addresses.byteOffset, addresses.length, columns, target);
    },
  };
  return writeRecords(source, minOpacity, format, file, context);
}
