import type { ReadContext } from '../core/context.ts';
import type { PackedPart } from '../data/splat/packed-part.ts';
import type { Capture } from '../data/splat/source.ts';
import { fitPart } from './swatch/part.ts';
import { allocateSortSpace, PartEncoder, PIXEL_BYTES } from './swatch/part-encoder.ts';
import { sharedSwatches } from './swatch/shared-pass.ts';
import { splitForPrecision } from './swatch/split.ts';
import { HARMONICS_BYTES, type Swatches } from './swatch/swatches.ts';

const CHUNK_SPLATS = 2 ** 13;

function packPart(encoder: PartEncoder, withHarmonics: boolean): PackedPart {
  const { swatches, part } = encoder;
  const { count } = part.frame;
  const chunk = swatches.arena.allocate(Uint8Array, CHUNK_SPLATS * HARMONICS_BYTES);
  const image = new Uint8Array(count * PIXEL_BYTES);
  const harmonics = withHarmonics ? new Uint8Array(count * HARMONICS_BYTES) : null;
  for (let first = 0; first < count; first += CHUNK_SPLATS) {
    const length = Math.min(CHUNK_SPLATS, count - first);
    encoder.encodeImage(first, length, chunk);
    image.set(chunk.subarray(0, length * PIXEL_BYTES), first * PIXEL_BYTES);
    if (!harmonics) continue;
    encoder.encodeHarmonics(first, length, 1, chunk);
    harmonics.set(chunk.subarray(0, length * HARMONICS_BYTES), first * HARMONICS_BYTES);
  }

  const order = new Uint32Array(6 * count);
  let direction = 0;
  for (const block of encoder.cardinalSorts(allocateSortSpace(swatches, count), false)) {
    order.set(block, count * direction++);
  }
  return { ...part.frame, image, order, harmonics };
}

function packSwatches(swatches: Swatches, withHarmonics: boolean, context: ReadContext): PackedPart[] {
  if (swatches.count === 0) return [];
  using _whole = swatches.arena.scope();
  return splitForPrecision(swatches, withHarmonics).map((group) => {
    using _part = swatches.arena.scope();
    return packPart(new PartEncoder(swatches, fitPart(swatches, group, withHarmonics), context), withHarmonics);
  });
}

/**
 * The bytes that the slapsplat output writes, for drawing. Each call gives new arrays, which the
 * caller may transfer. A capture with nothing opaque has no parts.
 */
export async function packCapture(capture: Capture, context: ReadContext, { sh = true } = {}): Promise<PackedPart[]> {
  const harmonics = sh && capture.shDegree > 0;
  const swatches = await sharedSwatches(capture, { harmonics }, context);
  return context.stage('pack', () => packSwatches(swatches, harmonics, context));
}
