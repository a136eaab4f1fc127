import { clamp } from '../../core/numbers.ts';
import { transformMesh } from '../../data/model/bake.ts';
import type { Material, Model } from '../../data/model/model.ts';
import type { MergedGeometry } from './merge.ts';

/** A model's points and lines, a pixel wide and unlit, in their material's colour. */
export function wireGeometries({ wires = [], nodes, materials }: Model): MergedGeometry[] {
  return wires.flatMap(({ node, material: index, topology, colors, ...shape }) => {
    if (nodes[node].hidden) return [];
    const mesh = { ...shape, name: '', indices: new Uint32Array(), submeshes: [], blendShapes: [] };
    const { positions } = transformMesh(mesh, nodes[node].world);
    const material: Material = {
      name: '',
      color: materials[index]?.color ?? [1, 1, 1, 1],
      alphaMode: 'opaque',
      unlit: true,
    };
    return {
      positions,
      normals: new Float32Array(),
      uvs: new Float32Array(),
      colors: colors && Uint8Array.from(colors, (value) => clamp(value, 0, 1) * 255),
      indices: shape.indices,
      runs: [{ material, topology, firstIndex: 0, indexCount: shape.indices.length, hasColors: colors !== undefined }],
    };
  });
}
