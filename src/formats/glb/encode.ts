import type { GLTF } from '@gltf-transform/core';
import { cached } from '../../core/cached.ts';
import type { ImageSource, Mesh, Model, ModelNode } from '../../data/model/model.ts';
import { identityMatrix } from '../../data/model/nodes.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { type PlacedMesh, placeMesh, plainTreeOf } from '../../data/model/plain-tree.ts';
import { indexListsOf } from '../../data/model/submeshes.ts';
import { withTextureUvs } from '../../data/model/texture-uvs.ts';
import { readImageHeader } from '../image/header.ts';
import { GlbBuilder, INDICES } from './builder.ts';
import { addAttributes, addMorphTargets, colorAttributes } from './geometry.ts';
import { addMaterials, mapsOf } from './materials.ts';
import type { EncodedImage, EncodedImages } from './textures.ts';

/** glTF keeps 65,535 free, to restart a strip. */
const SHORT_INDEX_VERTICES = 65535;

/** The node's mesh, with the UVs that its textures need. */
function texturedMeshOf({ materials }: Model, node: ModelNode, mesh: Mesh): Mesh {
  const used = node.materials.map((material) => materials[material]);
  const maps = used.flatMap((material) => (material ? mapsOf(material) : []));
  const blank = (): Float32Array => new Float32Array((mesh.positions.length / 3) * 2);
  const uv0 = mesh.uv0 ?? mesh.uv1 ?? (maps.some(Boolean) ? blank() : undefined);
  const needsSecond = used.some(
    (material) => material && mapsOf(material).some((map) => map?.uvSet === 1 && material.texture?.uvSet !== 1),
  );
  return withTextureUvs(
    { ...mesh, uv0, uv1: mesh.uv1 ?? (needsSecond ? uv0 : undefined) },
    used.map((material) => material?.texture),
  );
}

/** The images that the model's own file held, where glTF takes them as they are. */
function embeddedImagesOf({ materials }: Model): EncodedImages {
  const images = new Set(materials.flatMap(mapsOf).flatMap((map) => map?.image ?? []));
  return new Map(
    [...images].flatMap((image): [ImageSource, EncodedImage][] => {
      const { names, bytes } = image;
      const format = bytes && readImageHeader(bytes)?.format;
      return bytes && (format === 'png' || format === 'jpeg' || format === 'webp')
        ? [[image, { name: names[0] ?? '', format, bytes }]]
        : [];
    }),
  );
}

function addMesh(
  glb: GlbBuilder,
  { materials }: Model,
  node: ModelNode,
  { name, blendShapes }: Mesh,
  placed: PlacedMesh,
): GLTF.IMesh {
  const { mesh, moved = identityMatrix(), rig } = placed;
  const vertices = mesh.positions.length / 3;
  const shared = addAttributes(glb, mesh, rig);
  const colorsFor = colorAttributes(glb, mesh);
  const targets = addMorphTargets(glb, blendShapes, vertices, moved);
  const primitives = indexListsOf(mesh.indices, mesh.submeshes).flatMap((list, slot) => {
    if (list.length === 0) return [];
    const indices = glb.addValues(vertices <= SHORT_INDEX_VERTICES ? new Uint16Array(list) : list, 1, INDICES);
    const material = node.materials[slot] >= 0 ? node.materials[slot] : undefined;
    const attributes = { ...shared, ...colorsFor(materials[node.materials[slot]]) };
    return [{ attributes, indices, material, targets: targets.length > 0 ? targets : undefined }];
  });
  if (targets.length === 0) return { name, primitives };
  return {
    name,
    primitives,
    weights: blendShapes.map(({ weight }, index) => node.shapeWeights?.[index] ?? weight),
    extras: { targetNames: blendShapes.map((shape) => shape.name) },
  };
}

/** A model as binary glTF. `name` is for the root that several top nodes need. */
export function encodeGlb(model: Model, images = embeddedImagesOf(model), name = 'Root'): Uint8Array {
  const glb = new GlbBuilder();
  const tree = plainTreeOf(model, name);
  const nodes: GLTF.INode[] = tree.nodes.map(({ name, translation, rotation, scale }) => ({
    name,
    translation,
    rotation,
    scale,
  }));
  const needed = new Set([
    ...tree.nodes.map(({ parent }) => parent),
    ...model.nodes.flatMap(({ skin }) => skin?.joints.map((joint) => joint + tree.shift) ?? []),
  ]);
  const meshes: GLTF.IMesh[] = [];
  const skins: GLTF.ISkin[] = [];
  const tops = new Set([0]);
  const texturedMeshes = new Map<string, Mesh>();
  const sharedMeshes = new Map<string, number>();

  for (const [index, node] of model.nodes.entries()) {
    const source = node.mesh === undefined || node.hidden ? undefined : model.meshes[node.mesh];
    if (!source?.submeshes.some(({ count }) => count > 0)) continue;
    const own = index + tree.shift;
    const key = `${node.mesh} ${node.materials} ${node.shapeWeights}`;
    const mesh = cached(texturedMeshes, key, () => texturedMeshOf(model, node, source));
    const placed = placeMesh(
      model,
      tree,
      index,
      mesh,
      node.skin && mesh.influences ? identityMatrix() : tree.nodes[own].world,
    );
    const add = (): number => meshes.push(addMesh(glb, model, node, mesh, placed)) - 1;
    if (!placed.rig) {
      nodes[own].mesh = placed.moved ? add() : cached(sharedMeshes, key, add);
      continue;
    }
    // glTF ignores where a skinned mesh's node is, and wants it at the top. It moves there if nothing needs it.
    const { bones, inverseBinds } = placed.rig;
    const top = needed.has(own) || bones.includes(own) ? nodes.length : own;
    const skin = skins.push({ joints: bones, inverseBindMatrices: glb.addValues(inverseBinds, 16) }) - 1;
    nodes[top] = { name: node.name, mesh: add(), skin };
    tops.add(top);
  }
  if (meshes.length === 0) throw nothingDrawn();
  for (const [index, { parent }] of tree.nodes.entries()) {
    if (tops.has(index)) continue;
    nodes[parent].children ??= [];
    nodes[parent].children.push(index);
  }

  return glb.finish({
    asset: { version: '2.0', generator: 'vrkiln' },
    scene: 0,
    scenes: [{ nodes: [...tops] }],
    nodes,
    meshes,
    skins,
    ...addMaterials(glb, model.materials, images),
  });
}
