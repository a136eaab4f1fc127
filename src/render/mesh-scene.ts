import type { Matrix, Rgba } from './scene.ts';

/** Merged geometry: one for a model, or one for a world and one for the avatar in it. */
export interface SceneMesh {
  /** Three a vertex. */
  positions: Float32Array;
  /** Three a vertex, of any length. Both sides are lit, so only their line matters. */
  normals: Float32Array;
  /** Two a vertex, for the materials that have a texture. (0, 0) is the top left of the image, as in glTF. */
  uvs?: Float32Array;
  /** Linear RGBA, four bytes a vertex, for the materials that set `vertexColors`. */
  colors?: Uint8Array;
  indices: Uint32Array;
  batches: Batch[];
  /** Places the whole mesh without a copy: a rotation, a uniform scale and a translation. */
  transform?: Matrix;
}

/** A run of `indices` drawn with one material. Blended batches are drawn last, in their order here. */
export interface Batch {
  firstIndex: number;
  indexCount: number;
  material: SceneMaterial;
}

export interface SceneMaterial {
  /** Linear. It multiplies the texture. */
  color: Rgba;
  /** `cutout` and `blend` cost nothing extra where the colour and the texture are opaque. */
  alpha: 'opaque' | 'cutout' | 'blend';
  /** For `cutout`; 0.5 by default. */
  cutoff?: number;
  /** Materials that hold the same `pixels` array share one upload. */
  texture?: SceneTexture;
  /** Along u and v; `repeat` by default. */
  wrap?: [u: Wrap, v: Wrap];
  /** u' = a u + c v + e and v' = b u + d v + f: gl-matrix's mat2d. */
  uvTransform?: [a: number, b: number, c: number, d: number, e: number, f: number];
  vertexColors?: boolean;
  /** Shown at its own colour, as a sky is. */
  unlit?: boolean;
  /** Hides triangles that are clockwise as seen. Both sides are drawn by default. */
  frontOnly?: boolean;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** sRGB with straight alpha, four bytes a pixel, top row first. Any size up to 4096. */
export interface SceneTexture {
  width: number;
  height: number;
  pixels: Uint8Array;
  /** The smaller levels, one after another. `withMipmaps` adds them as a scene is sent. */
  mipmaps?: Uint8Array;
}
