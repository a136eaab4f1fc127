import type { PartEncoder } from '../swatch/part-encoder.ts';
import { HARMONICS_BYTES } from '../swatch/swatches.ts';
import type { Look } from './material.ts';

// Unity packs a world with LZMA. These figures are fitted to what that makes of real captures' textures.

/** A splat's image and order together. */
const GEOMETRY_BYTES = { plain: 23, compact: 15, compactScattered: 19 };
const SHARE_OF_ENTROPY = 0.92;
const SAMPLED_SPLATS = 128;

function entropyBits(bytes: Uint8Array): number {
  const histogram = new Uint32Array(256);
  for (let index = 0; index < bytes.length; index++) histogram[bytes[index]]++;
  return histogram.reduce((sum, times) => (times > 0 ? sum - times * Math.log2(times / bytes.length) : sum), 0);
}

/** Harmonics vary fourfold with their degree and the file they came from, so a sample of them is measured. */
function harmonicsBytes(encoder: PartEncoder, scratch: Uint8Array): number {
  const { count } = encoder.part.frame;
  const length = Math.min(count, SAMPLED_SPLATS);
  encoder.encodeHarmonics((count - length) >> 1, length, 1, scratch);
  return (SHARE_OF_ENTROPY * entropyBits(scratch.subarray(0, length * HARMONICS_BYTES))) / 8 / length;
}

/** About how many bytes a part adds to a world's download. `scratch` lies in the encoder's arena. */
export function estimateDownload(
  encoder: PartEncoder,
  scratch: Uint8Array,
  { withHarmonics, compact, look }: { withHarmonics: boolean; compact: boolean; look: Look },
): number {
  const { count } = encoder.part.frame;
  const geometry = GEOMETRY_BYTES[!compact ? 'plain' : look.isStock ? 'compactScattered' : 'compact'];
  return Math.round(count * (geometry + (withHarmonics ? harmonicsBytes(encoder, scratch) : 0)));
}
