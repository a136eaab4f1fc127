import type { Vec2, Vec3 } from '../../core/geometry.ts';
import type { Color } from './color.ts';

/**
 * What a shader does to a surface, in the few steps that toon and lit shaders have in common. Each shader's
 * profile writes one, and the renderer knows no shader by name. `Image` is however a texture is held.
 * The light is white and adds up to 1, so a toon surface that faces it shows its own colour.
 */
export interface Shading<Image> {
  /** Applied to the base texture, before the material's colour multiplies it. */
  retouch?: Step<Image>[];
  /** Applied after that. The result is the albedo. */
  paint?: Step<Image>[];
  /** Absent for a surface that shows its albedo whichever way it faces. */
  light?: SoftLight<Image> | ToonLight<Image>;
  /** Applied to the lit colour. */
  finish?: Step<Image>[];
  outline?: Outline<Image>;
}

/** `offset` + `scale` times one channel of a texture, or times 1 where there is none. */
export interface Amount<Image> {
  texture?: Image;
  /** From 0, red and the default, to 3, alpha. */
  channel?: number;
  scale?: number;
  offset?: number;
}

/** A slope from 0 at the first value to 1 at the second. */
export type Edge = Vec2;

export type Step<Image> = Layer<Image> | Tone<Image> | HueTurn<Image> | Curves<Image> | AlphaMask<Image> | Shine<Image>;

/** A colour, times a texture, laid over the surface as strongly as their alpha says. */
export interface Layer<Image> {
  kind: 'layer';
  /** `recolor` keeps the albedo's brightness and takes the layer's colour. */
  blend: 'normal' | 'add' | 'screen' | 'multiply' | 'recolor';
  color: Color;
  texture?: Image;
  /** A matcap is read by the way that the surface faces. A decal does not repeat, and may be mirrored about u = 0.5. */
  mapping?: 'matcap' | 'decal' | 'mirrored decal';
  /** The texture's alpha means nothing. */
  solid?: boolean;
  /** A second texture that multiplies the first. */
  filter?: Image;
  mask?: Amount<Image>;
  /** How far the albedo tints it, and how far shade hides it. */
  byAlbedo?: number;
  byLight?: number;
  /** It shows only toward the silhouette: by (1 - N.V + `lift`) ^ `power`, through `edge`. */
  rim?: { power: number; lift?: number; edge?: Edge };
}

/** Gamma, then a turn of the hue and factors for saturation and value. */
export interface Tone<Image> {
  kind: 'tone';
  hsvg: [hue: number, saturation: number, value: number, gamma: number];
  mask?: Amount<Image>;
}

/** A turn about the grey axis, where 1 is a whole one. */
export interface HueTurn<Image> {
  kind: 'hue';
  space: 'rgb' | 'oklab';
  turn: number;
  mask?: Amount<Image>;
}

/** Each channel's sRGB value is looked up along the texture. */
export interface Curves<Image> {
  kind: 'curves';
  texture: Image;
  mask?: Amount<Image>;
}

export interface AlphaMask<Image> {
  kind: 'alpha';
  mode: 'replace' | 'multiply' | 'add' | 'subtract';
  mask: Amount<Image>;
}

/** Reflections of the studio. */
export interface Shine<Image> {
  kind: 'shine';
  smoothness: Amount<Image>;
  metallic?: Amount<Image>;
  /** What it reflects head on, in place of `metallic`. */
  specular?: { color: Vec3; texture?: Image };
  mask?: Amount<Image>;
}

export interface SoftLight<Image> {
  kind: 'soft';
  occlusion?: Amount<Image>;
}

/** Bands of shade, by half-Lambert: 0 facing away from the light, and 1 facing it. */
export interface ToonLight<Image> {
  kind: 'toon';
  /** From the lightest. Each later one shows only within the first. */
  bands: Band<Image>[];
  /** How much of the shade shows. */
  strength: Amount<Image>;
  /** Half-Lambert is multiplied by the one, and the other is added. */
  occlusion?: Amount<Image>;
  shift?: Amount<Image>;
  /** How far the shade is multiplied by the albedo once more. */
  deepen?: number;
  neverLighter?: boolean;
  /** Back faces are lit as their fronts are. */
  throughLit?: boolean;
  /** Each channel is lit again by this much, along a wider edge. */
  fringe?: { color: Vec3; edge: Edge };
}

export interface Band<Image> {
  /** Multiplies the albedo. Its alpha is the strength of a later band. */
  color: Color;
  texture?: Image;
  /**
   * The texture takes the albedo's place by default, or lies `over` it by its alpha, or multiplies it so. A band
   * that stands `alone` never shows the albedo, even with no texture.
   */
  use?: 'over' | 'multiply' | 'alone';
  /** Where the band gives way to light. A `ramp` is read along half-Lambert instead. */
  edge: Edge;
  ramp?: Image;
}

/** The surface once more, pushed out along its normals, with only its back faces drawn. */
export interface Outline<Image> {
  /** In metres or, `onScreen`, in halves of the picture's height. */
  width: Amount<Image>;
  onScreen?: boolean;
  /** The channel of the vertex colour that multiplies the width. */
  vertexChannel?: number;
  color: Color;
  texture?: Image;
  /** Applied to the texture. */
  tone?: Tone<Image>['hsvg'];
  /** How far the surface's finished colour tints it. */
  bySurface?: number;
}

/** An edge of this width about `middle`, within 0 to 1. */
export const edgeAt = (middle: number, width: number): Edge => [
  Math.max(middle - width / 2, 0),
  Math.min(middle + width / 2, 1),
];

/** A copy of plain data in which `replace` has changed each object that has the field `mark`: each of its textures. */
export function replaceImages<Image, Result>(
  holder: unknown,
  mark: keyof Image,
  replace: (image: Image) => unknown,
): Result {
  const copy = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(copy);
    if (mark in value) return replace(value as Image);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]));
  };
  return copy(holder) as Result;
}
