import type { PartEncoder } from '../../splat/swatch/part-encoder.ts';
import { HARMONICS_BYTES } from '../../splat/swatch/swatches.ts';

// Unity packs a world with LZMA. These figures are fitted to what that makes of real captures' textures.

const IMAGE_BYTES = { plain: 14.4, compact: 13.8 };
const SLAB_ORDER_BYTES = 1;
/** For each bit of a splat's index, over all six sorts. */
const EXACT_ORDER_BYTES = 0.58;
const SHARE_OF_ENTROPY = 0.92;
const SAMPLED_SPLATS = 128;

/** Harmonics vary fourfold with their degree and the file they came from, so a sample of them is measured. */
function harmonicsBytes(encoder: PartEncoder, scratch: Uint8Array): number {
  const { count } = encoder.part.frame;
  const histogram = new Uint32Array(256);
  for (let sample = 0; sample < SAMPLED_SPLATS; sample++) {
    encoder.encodeHarmonics(
      Math.floor((sample * count) / SAMPLED_SPLATS),
      1,
      scratch,
      HARMONICS_BYTES,
      HARMONICS_BYTES / 4,
    );
    for (let byte = 0; byte < HARMONICS_BYTES; byte++) histogram[scratch[byte]]++;
  }
  const total = SAMPLED_SPLATS * HARMONICS_BYTES;
  const bits = histogram.reduce((sum, times) => (times > 0 ? sum - times * Math.log2(times / total) : sum), 0);
  return (SHARE_OF_ENTROPY * bits) / 8 / SAMPLED_SPLATS;
}

/** About how many bytes a part adds to a world's download. `scratch` lies in the encoder's arena. */
export function estimateDownload(
  encoder: PartEncoder,
  scratch: Uint8Array,
  { withHarmonics, compact }: { withHarmonics: boolean; compact: boolean },
): number {
  const { count } = encoder.part.frame;
  const geometry = compact
    ? IMAGE_BYTES.compact + SLAB_ORDER_BYTES
    : IMAGE_BYTES.plain + EXACT_ORDER_BYTES * Math.log2(count);
  return Math.round(count * (geometry + (withHarmonics ? harmonicsBytes(encoder, scratch) : 0)));
}
