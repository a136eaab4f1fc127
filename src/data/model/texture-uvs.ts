import { zeroUnusable } from './limits.ts';
import type { Mesh, TextureUse } from './model.ts';
import { separateSlots } from './separate-slots.ts';

/**
 * `mesh` with the coordinates at which each submesh's texture is read as its first UV set, for formats
 * that cannot tile a texture or choose a set. Quantised glTF files keep the true scale of their UVs there.
 */
export function withTextureUvs(mesh: Mesh, textures: (TextureUse | undefined)[]): Mesh {
  if (!textures.some((texture) => texture?.uvTransform || texture?.uvSet === 1)) return mesh;
  const { mesh: separate, vertexEnds } = separateSlots(mesh);
  const uv0 = new Float32Array((separate.positions.length / 3) * 2);
  for (const [slot, end] of vertexEnds.entries()) {
    const uvs = (textures[slot]?.uvSet === 1 && separate.uv1) || separate.uv0;
    const [uu, uv, vu, vv, uOffset, vOffset] = textures[slot]?.uvTransform ?? [1, 0, 0, 1, 0, 0];
    for (let at = (vertexEnds[slot - 1] ?? 0) * 2; uvs && at < end * 2; at += 2) {
      uv0[at] = uu * uvs[at] + vu * uvs[at + 1] + uOffset;
      uv0[at + 1] = uv * uvs[at] + vv * uvs[at + 1] + vOffset;
    }
  }
  zeroUnusable(uv0);
  return { ...separate, uv0 };
}
