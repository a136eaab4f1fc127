import type { Material, Mesh } from './model.ts';

/**
 * Where a material does not say, vertex colours count only without a texture: beside one they are nearly
 * always a shader's mask. So is a layer that is all black.
 */
export function showsColors({ vertexColors, texture }: Partial<Material>, { colors }: Mesh): boolean {
  if (!colors || vertexColors) return colors !== undefined && vertexColors === 'linear';
  return !texture && colors.some((value, at) => value > 0 && at % 4 !== 3);
}
