import type { Vec3 } from '../../core/geometry.ts';

export const GRID_STEPS = 65535;
/** The width of a part in the shader's object space. */
export const OBJECT_WIDTH = GRID_STEPS / 1000;
/** A swatch's half-size, in standard deviations. */
export const HALF_SIZE = 2.5;

/** How a part's packed numbers map back to the source, as `.slapsplat.json` records it. */
export interface PartFrame {
  count: number;
  /** Position = `center` + packed x `extent` / 65535, in the axes of a 3DGS PLY. */
  center: Vec3;
  extent: number;
  /** Half-size = exp((byte - 0.5) / 32 - 7) x `customScale` x `extent` / 65.535. */
  customScale: number;
  /** With v = byte / 255 - 0.5, a coefficient is sign(v) (v x `shImpact`)². */
  shImpact: number;
}

/** The bytes of slapsplat's textures, with no padding, each array in a buffer of its own. */
export interface PackedPart extends PartFrame {
  /** 16 bytes a splat: position 3 x i16, half-sizes 3 x u8, quaternion xyz 3 x i8, RGBA. */
  image: Uint8Array;
  /** Six runs of `count` splat indices: x rising, x falling, then the same for y and z. */
  order: Uint32Array;
  /**
   * 48 bytes a splat: RGB for coefficients 0 to 15, of which 0 is unused and 11 is divided by √2.
   * Null if the capture has none.
   */
  harmonics: Uint8Array | null;
}
