import type { Vec3 } from '../core/geometry.ts';
import type { Color } from '../data/model/color.ts';
import type { TextureUse } from '../data/model/material.ts';
import type { Shading } from '../data/model/shading.ts';

/** What every adapter lets one shader read. */
export const MOST_IMAGES = 16;

/** Merged geometry: a model, a world, or something that a world holds many copies of. */
export interface SceneMesh {
  /** Three a vertex. */
  positions: Float32Array;
  /** Three a vertex, of any length. */
  normals: Float32Array;
  /** Two a vertex, for the materials that have a texture. (0, 0) is the top left of the image, as in glTF. */
  uvs?: Float32Array;
  secondUvs?: Float32Array;
  /** Linear RGBA, four bytes a vertex, for the materials that set `vertexColors`. */
  colors?: Uint8Array;
  indices: Uint32Array;
  batches: Batch[];
  /** Places the mesh without a copy: sixteen numbers, column by column, for each time that it is drawn. None mirrors. */
  transform?: number[] | Float32Array;
}

/** A run of `indices` drawn with one material. */
export interface Batch {
  firstIndex: number;
  indexCount: number;
  material: SceneMaterial;
  /** Triangles by default. */
  topology?: 'point-list' | 'line-list';
  /** Blended batches are drawn last: from the lowest `queue`, then from the furthest `centre`, then as listed. */
  queue?: number;
  centre?: Vec3;
}

export interface SceneMaterial {
  /** Linear. It multiplies the texture. */
  color: Color;
  /** `cutout` and `blend` cost nothing extra where the colour and the texture are opaque. */
  alpha: 'opaque' | 'cutout' | 'blend';
  /** Less alpha is not drawn: 0.5 by default for `cutout`. */
  cutoff?: number;
  blend?: 'add' | 'multiply';
  /** For `blend`. By default only its solid parts do. */
  writesDepth?: boolean;
  texture?: SceneImage;
  normal?: { texture: SceneImage; scale: number };
  vertexColors?: boolean;
  /** Without one, it is matte under the studio's light, or shown at its own colour if it is `unlit`. */
  shading?: Shading<SceneImage>;
  unlit?: boolean;
  /** These hide the triangles that are clockwise as seen, or the others. Both sides are drawn by default. */
  frontOnly?: boolean;
  backOnly?: boolean;
}

/** A texture as one material reads it. Those that hold the same `pixels` array share one upload. */
export type SceneImage = SceneTexture & Partial<Omit<TextureUse, 'image'>>;

/** sRGB with straight alpha, four bytes a pixel, top row first. Any size up to 4096. */
export interface SceneTexture {
  width: number;
  height: number;
  pixels: Uint8Array;
  /** The smaller levels, one after another. `withMipmaps` adds them as a scene is sent. */
  mipmaps?: Uint8Array;
}

/** Whether a mesh is triangles alone, drawn once. */
export const isPlain = ({ transform, batches }: SceneMesh): boolean =>
  !(transform && transform.length > 16) && !batches.some(({ topology }) => topology);
