import type { OutputFile, ReadContext } from '../../core/context.ts';
import { columnsOf } from '../../data/splat/scan.ts';
import { type SplatSource, withoutHarmonics } from '../../data/splat/source.ts';
import { Block, cutShort, plainSource } from '../splat-rows/blocks.ts';
import { adjacent, POSITION, ROTATION, rgbaBytes, SCALE } from '../splat-rows/columns.ts';
import { type RecordFormat, writeRecords } from '../splat-rows/records.ts';
import { refuseUnfinished } from '../splat-rows/unfinished.ts';

const RECORD_BYTES = 32;

const COLUMNS = [
  ...adjacent(POSITION, { type: 'float', offset: 0 }),
  ...adjacent(SCALE, { type: 'float', offset: 12, curve: 'log' }),
  ...rgbaBytes(24),
  ...adjacent(ROTATION, { type: 'uchar', offset: 28, gain: 1 / 128, bias: -1 }),
];

/** antimatter15's `.splat`: 32 bytes a splat, with no header and no harmonics. */
export function readDotSplat(path: string, context: ReadContext): SplatSource {
  const file = context.open(path);
  const { size } = file;
  if (size % RECORD_BYTES !== 0) throw cutShort('it ends inside a splat');
  refuseUnfinished(file, 0, size, RECORD_BYTES);
  const total = size / RECORD_BYTES;
  return plainSource('splat', total, 0, (passContext) => {
    const block = new Block(0);
    return block.cursor(total, [block.columns({ file: passContext.open(path), start: 0 }, RECORD_BYTES, COLUMNS)]);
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
