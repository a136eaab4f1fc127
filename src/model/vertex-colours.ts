import type { Material, Mesh } from './model.ts';

/**
 * Where a material does not say, vertex colours count only without a texture: beside one they are nearly
 * always a shader's mask. So is a layer that is all black.
 */
export function showsColours({ vertexColours, texture }: Partial<Material>, { colours }: Mesh): boolean {
  if (!colours || vertexColours) return colours !== undefined && vertexColours === 'linear';
  return !texture && colours.some((value, at) => value > 0 && at % 4 !== 3);
}
