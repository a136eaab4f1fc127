import type { ReadContext } from '../core/context.ts';
import type { Bounds, Vec3 } from '../core/geometry.ts';
import type { Stats } from '../core/stats.ts';
import { bakeMesh } from '../data/model/bake.ts';
import { boundsOf } from '../data/model/bounds.ts';
import type { Model } from '../data/model/model.ts';
import { materialsOf } from './materials.ts';
import { rankOn } from './rank.ts';
import { bonesOf } from './skeleton.ts';
import type { ModelSource } from './source.ts';
import { measureTextures } from './texture-memory.ts';

/** The box around every mesh, hidden ones too, as VRChat counts them. */
function measure(model: Model): Bounds | null {
  function* positionLists(): Generator<Float32Array> {
    for (const node of model.nodes) {
      if (node.mesh === undefined) continue;
      yield bakeMesh(model, node, { ...model.meshes[node.mesh], normals: undefined, tangents: undefined }).positions;
    }
  }
  const bounds = boundsOf(positionLists());
  return bounds.min[0] <= bounds.max[0] ? bounds : null;
}

/** A top node that no skin uses, such as 3ds Max's `Bip01`, only holds the skeleton. */
function countBones(model: Model): number {
  const nodes = model.nodes.map((node) => (node.parent < 0 ? { ...node, bone: false } : node));
  return bonesOf({ ...model, nodes }).size;
}

export async function describeModel(source: ModelSource, context: ReadContext): Promise<Stats> {
  const { model, unturned } = source;
  const renderers = model.nodes.flatMap((node) =>
    node.mesh === undefined ? [] : [{ node, mesh: model.meshes[node.mesh] }],
  );
  const total = (count: (renderer: (typeof renderers)[number]) => number): number =>
    renderers.reduce((sum, renderer) => sum + count(renderer), 0);
  const used = new Set(renderers.flatMap(({ node }) => node.materials));
  const materials = (await materialsOf(source, context)).filter((_, index) => used.has(index));
  const textures = await measureTextures(materials, context);
  const bounds = measure(unturned);
  const standing = model === unturned ? bounds : measure(model);
  const size = [0, 1, 2].map((axis) => (standing ? standing.max[axis] - standing.min[axis] : 0)) as Vec3;

  // Unity gives a mesh with blend shapes a skinned renderer too.
  const skinnedMeshes = total(({ node, mesh }) => (node.skin || mesh.blendShapes.length > 0 ? 1 : 0));
  const figures = {
    triangles: total(({ mesh }) => mesh.indices.length / 3),
    materialSlots: total(({ mesh }) => mesh.submeshes.length),
    skinnedMeshes,
    basicMeshes: renderers.length - skinnedMeshes,
    bones: countBones(model),
    textureMemory: textures.pc,
  };
  const pc = rankOn('pc', { ...figures, size });
  const mobile = rankOn('mobile', { ...figures, size, textureMemory: textures.mobile });
  return {
    kind: 'model',
    format: model.format,
    bounds,
    height: size[1],
    vertices: total(({ mesh }) => mesh.positions.length / 3),
    meshes: renderers.length,
    materials: materials.length,
    textures: textures.count,
    blendShapes: total(({ mesh }) => mesh.blendShapes.length),
    ...figures,
    rank: {
      pc: pc.rank,
      mobile: mobile.rank,
      estimate: true,
      pcLimitedBy: pc.limitedBy,
      mobileLimitedBy: mobile.limitedBy,
    },
  };
}
