import type { OutputContext } from '../core/context.ts';
import type { Capture } from '../data/splat/source.ts';
import type { Encoded } from '../formats/splat-rows/held-rows.ts';

/** Writes a capture in a format that is made whole in memory. */
export async function writeEncoded(
  capture: Capture,
  suffix: string,
  encode: (capture: Capture, minOpacity: number, context: OutputContext) => Promise<Encoded>,
  context: OutputContext,
): Promise<void> {
  const { pieces, kept } = await context.stage('encode', () => encode(capture, capture.minOpacity ?? 0, context));
  const file = context.create(suffix);
  for (const piece of pieces) await file.write(piece);
  context.addStats({ written: kept });
}
