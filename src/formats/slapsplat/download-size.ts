import type { PartEncoder } from '../../splat/swatch/part-encoder.ts';

export function estimateDownload(
  { part }: PartEncoder,
  _scratch: Uint8Array,
  { withHarmonics, compact }: { withHarmonics: boolean; compact: boolean },
): number {
  return Math.round(part.frame.count * ((compact ? 15.7 : 23.8) + (withHarmonics ? 35 : 0)));
}
