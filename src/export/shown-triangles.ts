import type { Material, Model } from '../data/model/model.ts';
import { separateSlots } from '../data/model/separate-slots.ts';
import { splitIntoParts, withoutTiles } from '../preview/model/parts.ts';

/** No export's reader can hide triangles by their UVs, or hide front faces. So those are left out, and these turned over. */
export function withShownTriangles(model: Model): Model {
  const meshes = [...model.meshes];
  const nodes = model.nodes.map((node) => {
    const used = node.materials.map((index): Material | undefined => model.materials[index]);
    if (node.mesh === undefined || !used.some((material) => material?.hiddenTiles || material?.cullsFront)) return node;
    const mesh = model.meshes[node.mesh];
    const lists = splitIntoParts(mesh).map((whole, slot) => {
      const { indices, sources } = used[slot] ? withoutTiles(whole, mesh, used[slot]) : whole;
      const list = indices.map((vertex) => sources[vertex]);
      return used[slot]?.cullsFront ? list.reverse() : list;
    });
    return { ...node, mesh: meshes.push(separateSlots(mesh, lists).mesh) - 1 };
  });
  const materials = model.materials.map((material) => ({
    ...material,
    hiddenTiles: undefined,
    cullsFront: undefined,
    cullsBack: material.cullsFront || material.cullsBack,
  }));
  return { ...model, nodes, meshes, materials };
}
