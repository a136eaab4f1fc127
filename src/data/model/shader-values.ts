import { clamp } from '../../core/numbers.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import { type Color, linearColor } from './color.ts';
import type { Material, TextureUse } from './material.ts';

/** What a Unity material stores for its shader, whether in a `.mat` or in a VRM 0.x. */
export interface ShaderValues {
  has(name: string): boolean;
  number(name: string, fallback?: number): number;
  /** A vector, or a colour as it is stored. */
  vector(name: string, fallback: Color): Color;
  keyword(name: string): boolean;
  /** With its own tiling. */
  texture(name: string): TextureUse | undefined;
}

/** All that a shader's profile makes of them. */
export type Look = Omit<Material, 'name' | 'shader' | 'otherImages'>;

export const WHITE: Color = [1, 1, 1, 1];
export const BLACK: Color = [0, 0, 0, 1];

/** Unity stores colours as sRGB, unless the shader marks them `[HDR]`. */
export function colorIn(values: ShaderValues, name: string, fallback = WHITE): Color {
  const [red, green, blue, alpha] = values.vector(name, fallback);
  return linearColor([red, green, blue], clamp(alpha, 0, 1));
}

/** The same for light, which may pass 1. */
export function glowIn(values: ShaderValues, name: string, fallback = BLACK): Color {
  const [red, green, blue] = values.vector(name, fallback).map((value) => srgbToLinear(Math.max(value, 0)));
  return [red, green, blue, 1];
}

export function scaled([red, green, blue, alpha]: Color, brightness: number, strength = 1): Color {
  return [red * brightness, green * brightness, blue * brightness, alpha * strength];
}

/** A texture that is read at the same place as another, whatever its own tiling. */
export function readLike(texture: TextureUse | undefined, main: TextureUse | undefined): TextureUse | undefined {
  return texture && main ? { ...texture, uvSet: main.uvSet, uvTransform: main.uvTransform } : texture;
}

export function normalIn(texture: TextureUse | undefined, scale = 1): Material['normal'] {
  return texture && scale !== 0 ? { texture: { ...texture, linear: true }, scale } : undefined;
}

/** Unity's `CullMode`: 0 for off, 1 for front and 2 for back. */
export const culling = (mode: number): Pick<Material, 'cullsBack' | 'cullsFront'> => ({
  cullsBack: mode === 2,
  cullsFront: mode === 1 || undefined,
});

export function emissionOf([red, green, blue]: Color, texture?: TextureUse): Material['emission'] {
  return Math.max(red, green, blue) > 0 ? { color: [red, green, blue], texture } : undefined;
}
