import type { GLTF } from '@gltf-transform/core';
import { quat } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { checkNodeCount } from '../../data/model/limits.ts';
import type { ModelNode, Quaternion, Skin, Transform } from '../../data/model/model.ts';
import { createNode, identityMatrix, transformOf } from '../../data/model/nodes.ts';
import { readFloats } from './accessors.ts';
import type { BufferViews } from './buffers.ts';
import { damaged, entryOf, extensionOf, nameOf, numbersOf } from './document.ts';
import { isSurface } from './primitives.ts';

/** What a node costs in memory, for counting instances against the file's allowance. */
const NODE_BYTES = 1000;
const SLOT_BYTES = 8;

function localTransform(node: GLTF.INode): Transform {
  if (node.matrix) return transformOf(numbersOf(node.matrix, [...identityMatrix()], "a node's matrix"));
  const rotation: Quaternion = [0, 0, 0, 1];
  quat.normalize(rotation, numbersOf(node.rotation, rotation, "a node's rotation"));
  return {
    translation: numbersOf<Vec3>(node.translation, [0, 0, 0], "a node's translation"),
    rotation,
    scale: numbersOf<Vec3>(node.scale, [1, 1, 1], "a node's scale"),
  };
}

function readSkin(views: BufferViews, skin: GLTF.ISkin, nodeIndices: Map<number, number>): Skin {
  const joints = skin.joints.map((joint) => nodeIndices.get(joint) ?? -1);
  const inverseBinds =
    skin.inverseBindMatrices === undefined
      ? Float32Array.from(joints.flatMap(() => [...identityMatrix()]))
      : readFloats(views, skin.inverseBindMatrices, 16);
  if (inverseBinds.length < joints.length * 16) throw damaged('a skin has more joints than matrices');
  return { joints, inverseBinds, trusted: true };
}

/** The transforms of EXT_mesh_gpu_instancing, or null for a node that draws its mesh once. */
function readInstances(views: BufferViews, node: GLTF.INode, nodesSoFar: number): Transform[] | null {
  const attributes = extensionOf<{ attributes: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing')?.attributes;
  if (!attributes) return null;
  const [translations, rotations, scales] = (['TRANSLATION', 'ROTATION', 'SCALE'] as const).map((name) =>
    name in attributes ? readFloats(views, attributes[name], name === 'ROTATION' ? 4 : 3) : undefined,
  );
  const count = Math.max((translations ?? scales ?? []).length / 3, (rotations ?? []).length / 4);
  checkNodeCount(nodesSoFar + count);
  views.reserve(count * NODE_BYTES);
  return Array.from({ length: count }, (_, at) =>
    localTransform({
      translation: translations && [...translations.subarray(at * 3, at * 3 + 3)],
      rotation: rotations && [...rotations.subarray(at * 4, at * 4 + 4)],
      scale: scales && [...scales.subarray(at * 3, at * 3 + 3)],
    }),
  );
}

/** The file's node numbers, parents first, and those among them that the default scene holds. */
function walkTree(json: GLTF.IGLTF): { parents: Map<number, number>; inScene: Set<number> } {
  const all = json.nodes ?? [];
  const children = new Set(all.flatMap((node) => node.children ?? []));
  const parents = new Map([...all.keys()].filter((index) => !children.has(index)).map((index) => [index, -1]));
  const inScene = new Set(json.scenes?.[json.scene ?? 0]?.nodes ?? parents.keys());
  // A Map's iterator also visits what is added on the way.
  for (const index of parents.keys()) {
    for (const child of entryOf(all, index, 'node').children ?? []) {
      if (!parents.has(child)) parents.set(child, index);
      if (inScene.has(index)) inScene.add(child);
    }
  }
  if (parents.size < all.length) throw damaged('a node is its own ancestor');
  return { parents, inScene };
}

/** Nodes outside the default scene stay, since a skin may use them, but draw nothing. */
export function readNodes(views: BufferViews): { nodes: ModelNode[]; nodeIndices: Map<number, number> } {
  const { json } = views;
  checkNodeCount(json.nodes?.length ?? 0);
  const { parents, inScene } = walkTree(json);
  const nodeIndices = new Map([...parents.keys()].map((number, index) => [number, index]));
  const skins = (json.skins ?? []).map((skin) => readSkin(views, skin, nodeIndices));
  const nodes: ModelNode[] = [];
  const instances: ModelNode[] = [];
  for (const [number, parentNumber] of parents) {
    const source = entryOf(json.nodes, number, 'node');
    const parent = nodeIndices.get(parentNumber) ?? -1;
    const hidden =
      nodes[parent]?.hidden || extensionOf<{ visible?: boolean }>(source, 'KHR_node_visibility')?.visible === false;
    const node = createNode({ name: nameOf(source, `Node ${number}`), parent, hidden, ...localTransform(source) });
    nodes.push(node);
    if (source.mesh === undefined || !inScene.has(number)) continue;

    const { primitives } = entryOf(json.meshes, source.mesh, 'mesh');
    views.reserve(primitives.length * SLOT_BYTES);
    const drawing: Partial<ModelNode> = {
      mesh: source.mesh,
      materials: primitives
        .filter(isSurface)
        .map(({ material }) => (typeof material === 'number' && json.materials?.[material] ? material : -1)),
      skin: source.skin === undefined || source.skin < 0 ? undefined : entryOf(skins, source.skin, 'skin'),
      shapeWeights: source.weights?.map((weight) => Number(weight) || 0),
    };
    const copies = readInstances(views, source, parents.size + instances.length);
    if (!copies) Object.assign(node, drawing);
    for (const transform of copies ?? []) {
      instances.push(createNode({ name: node.name, parent: nodes.length - 1, hidden, ...drawing, ...transform }));
    }
  }
  return { nodes: [...nodes, ...instances], nodeIndices };
}
