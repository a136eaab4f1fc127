import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { openGaussianKernels } from '../../kernels/gaussians.ts';
import { chunkRows, columnsOf, scanBytes, scanSplats } from './scan.ts';
import type { SplatSource } from './source.ts';

export const CENTER_FLOATS = 4;
export const TRAIT_FLOATS = 12;
export const HARMONICS_BYTES = 48;
/** They must fit one message to the GPU process, and its tallest textures. */
const MOST_GAUSSIANS = 32_000_000;
/** A fainter splat changes no pixel. */
const LEAST_OPACITY = 1 / 255;

/** A capture as the renderer reads it, in the axes of a 3DGS PLY and in the source's order. */
export interface Gaussians {
  count: number;
  /** x, y, z, and the largest standard deviation. */
  centers: Float32Array;
  /** Three standard deviations and the opacity; a unit quaternion, w last; display RGB and the harmonics' scale. */
  traits: Float32Array;
  /** RGB for coefficients 0 to 15, of which 0 is unused, as signed bytes in which 127 is the splat's scale. */
  harmonics: Uint8Array | null;
}

/** All of a source's sound splats that are opaque enough. */
export async function gaussiansOf(
  source: SplatSource,
  context: ReadContext,
  minOpacity = LEAST_OPACITY,
): Promise<Gaussians> {
  if (source.count > MOST_GAUSSIANS) {
    const remedy = 'Set maxSplats, or convert it with a crop first.';
    throw new AssetError('too-large', `It has ${source.count} splats, and 32 million can be drawn. ${remedy}`);
  }
  const rows = chunkRows(source);
  using arena = openGaussianKernels(scanBytes(source) + rows * (4 * (CENTER_FLOATS + TRAIT_FLOATS) + HARMONICS_BYTES));
  const columns = columnsOf(source.layout, arena).byteOffset;
  const scratch = arena.zeros(Float32Array, HARMONICS_BYTES).byteOffset;
  const [chunkCenters, chunkTraits] = [CENTER_FLOATS, TRAIT_FLOATS].map((each) =>
    arena.allocate(Float32Array, rows * each),
  );
  const chunkHarmonics = arena.allocate(Uint8Array, rows * HARMONICS_BYTES);
  const [centersAt, traitsAt, harmonicsAt] = [chunkCenters, chunkTraits, chunkHarmonics].map((a) => a.byteOffset);

  const centers = new Float32Array(source.count * CENTER_FLOATS);
  const traits = new Float32Array(source.count * TRAIT_FLOATS);
  const harmonics = source.layout.harmonics.length > 0 ? new Uint8Array(source.count * HARMONICS_BYTES) : null;
  let count = 0;
  await scanSplats(source, minOpacity, arena, context, ({ byteOffset, length }) => {
    arena.kernels.gatherGaussians(byteOffset, length, columns, centersAt, traitsAt, harmonicsAt, scratch);
    centers.set(chunkCenters.subarray(0, length * CENTER_FLOATS), count * CENTER_FLOATS);
    traits.set(chunkTraits.subarray(0, length * TRAIT_FLOATS), count * TRAIT_FLOATS);
    harmonics?.set(chunkHarmonics.subarray(0, length * HARMONICS_BYTES), count * HARMONICS_BYTES);
    count += length;
  });
  return {
    count,
    centers: centers.subarray(0, count * CENTER_FLOATS),
    traits: traits.subarray(0, count * TRAIT_FLOATS),
    harmonics: harmonics?.subarray(0, count * HARMONICS_BYTES) ?? null,
  };
}
