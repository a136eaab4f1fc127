import { coefficientCount } from '../../data/splat/source.ts';

export const MAGIC = 0x5053474e;
export const HEADER_BYTES = 16;
/** From version 4 on. */
export const ZSTD_HEADER_BYTES = 32;
export const ANTIALIASED_FLAG = 1;
/** A colour's byte is 255 (0.5 + this x its band 0), which leaves room beyond black and white. */
export const COLOR_SCALE = 0.15;

/** What the half turn between SPZ's axes and a row's does to each coefficient of bands 1 to 3. */
export const HARMONIC_SIGNS = [-1, -1, 1, -1, 1, 1, -1, 1, -1, 1, -1, -1, 1, -1, 1];

/** The bytes a splat has in each stream: positions, alphas, colours, scales, rotations and harmonics. */
export const streamWidths = (version: number, shDegree: number): number[] => [
  9,
  1,
  3,
  3,
  version > 2 ? 4 : 3,
  3 * coefficientCount(shDegree),
];
