import type { ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import { type Capture, plainLayout } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import { readShapes, readTable, type SplatTable, tableOf, tableSource } from '../../data/splat/table.ts';
import { nothingToDraw } from './level.ts';
import { MOST_SPLATS } from './options.ts';

/** The shader draws nothing fainter. */
const FAINTEST = 1 / 255;

const thin: typeof import('../thin.ts').thinSplats = async (...given) =>
  (await import('../thin.ts')).thinSplats(...given);

export function withoutHarmonics(table: SplatTable): SplatTable {
  if (table.shDegree === 0) return table;
  const { stride } = plainLayout(0);
  const rows = new Float32Array(table.count * stride);
  for (let row = 0, to = 0; to < rows.length; row += table.stride) {
    for (let column = 0; column < stride; column++) rows[to++] = table.rows[row + column];
  }
  return tableOf(rows, 0, table.antialiased);
}

/** The capture in memory, merged first if it is past the limit. Its harmonics may be missing unless they are asked for. */
export function wholeOf(capture: Capture, harmonics: boolean, context: ReadContext): Promise<SplatTable> {
  const minOpacity = capture.minOpacity ?? FAINTEST;
  const isMerged = capture.count > MOST_SPLATS;
  const isFull = isMerged || harmonics || capture.shDegree === 0;
  return context.once(`vrchat whole ${keyOf(capture)} ${isFull}`, async (reading) => {
    const table = isMerged
      ? await thin(capture, MOST_SPLATS, minOpacity, reading)
      : await reading.stage('read', () => (isFull ? readTable : readShapes)(capture, minOpacity, reading));
    if (table.count === 0) throw nothingToDraw();
    return table;
  });
}

/** The same, merged down to `most`, with its rows' numbers in spatial order. Leave both as they are. */
export async function splatsFor(
  capture: Capture,
  { most, harmonics }: { most: number; harmonics: boolean },
  context: ReadContext,
): Promise<{ table: SplatTable; numbers: Uint32Array }> {
  const whole = await wholeOf(capture, harmonics, context);
  const chosen = harmonics ? whole : withoutHarmonics(whole);
  const table = chosen.count > most ? await thin(tableSource(chosen), most, FAINTEST, context) : chosen;
  // Harmonics change neither the rows nor their order.
  const key = `vrchat order ${keyOf(table === chosen ? capture : table)}`;
  return { table, numbers: await context.once(key, () => context.stage('sort', () => spatialOrder(table))) };
}
