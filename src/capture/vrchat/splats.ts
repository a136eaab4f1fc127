import type { ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import type { Capture } from '../../data/splat/source.ts';
import { readTable, type SplatTable, tableOf, tableSource } from '../../data/splat/table.ts';
import { nothingToDraw } from './level.ts';
import { MOST_SPLATS, type Recipe } from './options.ts';
import { thinSplats } from './thin.ts';

/** The shader draws nothing fainter. */
const FAINTEST = 1 / 255;

/** What the levels are to look like: the capture, merged first if it is past the limit. */
export function truthOf(capture: Capture, context: ReadContext): Promise<SplatTable> {
  const minOpacity = capture.minOpacity ?? FAINTEST;
  return context.once(`vrchat truth ${keyOf(capture)}`, (reading) =>
    capture.count > MOST_SPLATS
      ? thinSplats(capture, MOST_SPLATS, minOpacity, reading)
      : reading.stage('read', () => readTable(capture, minOpacity, reading)),
  );
}

function withoutHarmonics(table: SplatTable): SplatTable {
  const plain = tableOf(new Float32Array(), 0, table.antialiased);
  const rows = new Float32Array(table.count * plain.stride);
  for (let row = 0, to = 0; to < rows.length; row += table.stride) {
    for (let column = 0; column < plain.stride; column++) rows[to++] = table.rows[row + column];
  }
  return { ...plain, rows, count: table.count };
}

/** The splats that a level starts from. */
export async function splatsFor(
  capture: Capture,
  { most, harmonics }: Recipe,
  context: ReadContext,
): Promise<SplatTable> {
  const truth = await truthOf(capture, context);
  if (truth.count === 0) throw nothingToDraw();
  const table = harmonics || truth.shDegree === 0 ? truth : withoutHarmonics(truth);
  return table.count > most ? thinSplats(tableSource(table), most, FAINTEST, context) : table;
}
