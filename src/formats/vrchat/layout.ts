// How the vrchat output stores a capture. docs/vrchat.md describes it, and Splats.cginc reads it.

import { CHOICE_SIDE } from '../../data/splat/baked-order.ts';
import { coefficientCount } from '../../data/splat/source.ts';
import type { Look } from './names.ts';

/** What must be known to read one level of detail's textures. */
export interface LevelShape {
  look: Look;
  count: number;
  shDegree: number;
  antialiased: boolean;
  /** Of its `BakedOrder`. Swatches have no axes. */
  groupSize: number;
  axisCount: number;
}

export interface LevelTextures {
  /** RGBA32: planes with a texel for each splat. */
  splats: Uint8Array;
  /** RGBAFloat: each block's origin and step, and then the nodes of the order. */
  tables: Uint8Array;
  /** RGBA32, read as bytes: the choices, and then the groups, with a plane for each byte of their numbers. */
  orders?: Uint8Array;
}

export interface Level extends LevelShape, LevelTextures {}

export type TextureName = keyof LevelTextures;
export const TEXEL_BYTES: Record<TextureName, number> = { splats: 4, tables: 16, orders: 4 };

/** Splats that share an origin and a step. */
export const BLOCK = 256;
/** The planes that come before the harmonics. */
export const PLAIN_PLANES = 5;
/** The shader walks no deeper into the tree of cells. */
export const DEEPEST_NODE = 16;
export const CHOICE_BYTES = CHOICE_SIDE ** 2;

/** An opacity is (byte / OPACITY_STEPS)². */
export const OPACITY_STEPS = 63;
/** A harmonic is (byte - 128) / HARMONIC_STEPS, as brightness, orange and green. */
export const HARMONIC_STEPS = 48;

interface Precision {
  /** Steps of position to the width of a block's typical splat. */
  positionSteps: number;
  /** A size is its block's step times two to the power byte / sizeSteps - OCTAVES_BELOW_STEP. */
  sizeSteps: number;
  /** A quaternion's x, y or z is (byte - 128) / turnSteps. */
  turnSteps: number;
  /** A colour is (byte - colorZero) / colorSteps. */
  colorZero: number;
  colorSteps: number;
}

export const OCTAVES_BELOW_STEP = 5;

/** Gaussians are soft, and may be brighter than white. Swatches have edges, and lie close on each other. */
export const PRECISION: Record<Look, Precision> = {
  gaussian: { positionSteps: 6, sizeSteps: 8, turnSteps: 128, colorZero: 32, colorSteps: 100 },
  swatch: { positionSteps: 128, sizeSteps: 14, turnSteps: 180, colorZero: 0, colorSteps: 255 },
};

/** Four coefficients of one channel share a plane. */
export const harmonicPlanes = (shDegree: number): number => 3 * Math.ceil(coefficientCount(shDegree) / 4);

export const groupCountOf = ({ count, groupSize }: LevelShape): number => Math.ceil(count / groupSize);

/** Splats that are drawn. Those that fill up the last group are clear. */
export const slotsOf = (shape: LevelShape): number => groupCountOf(shape) * shape.groupSize;

export const blockCountOf = (shape: LevelShape): number => Math.ceil(slotsOf(shape) / BLOCK);

export const orderPlanes = (shape: LevelShape): number => (groupCountOf(shape) > 2 ** 16 ? 3 : 2);

export const splatTexels = (shape: LevelShape): number =>
  slotsOf(shape) * (PLAIN_PLANES + harmonicPlanes(shape.shDegree));

export const orderBytes = (shape: LevelShape): number =>
  CHOICE_BYTES + orderPlanes(shape) * shape.axisCount * groupCountOf(shape);

/** All of a level's textures are two to this power wide: about square, and no wider than VRChat advises. */
export const widthBitsOf = (shape: LevelShape): number =>
  Math.min(13, Math.max(5, Math.ceil(Math.log2(Math.max(splatTexels(shape), orderBytes(shape) / 4)) / 2)));

/** Zeros for a texture of at least so many bytes. */
export function blankTexture(shape: LevelShape, name: TextureName, bytes: number): Uint8Array {
  const rowBytes = TEXEL_BYTES[name] << widthBitsOf(shape);
  return new Uint8Array(Math.ceil(bytes / rowBytes) * rowBytes);
}
