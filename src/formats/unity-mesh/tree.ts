import type { Vec3 } from '../../core/geometry.ts';
import { partInfix } from '../../core/parts.ts';
import { linearToSrgb } from '../../core/srgb.ts';
import { applyBlendShapes } from '../../data/model/bake.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { fourWeightsOf } from '../../data/model/four-weights.ts';
import type { Material, Model } from '../../data/model/model.ts';
import { createNode } from '../../data/model/nodes.ts';
import { placeMesh, plainTreeOf } from '../../data/model/plain-tree.ts';
import { colorBytesOf, readyForUnity, unityMeshOf } from './from-model.ts';
import type { UnityMesh } from './mesh.ts';
import { mirrorMatrices, mirrorTransform } from './mirror.ts';
import { fitMesh } from './split.ts';
import type { UnityMaterial, UnityModel, UnityRenderer } from './unmo.ts';

const AUTOMATIC_QUALITY = 0;

function unityMaterialOf(material: Material | undefined): UnityMaterial {
  const [red, green, blue, alpha] = material?.color ?? [1, 1, 1, 1];
  const color = [...colorBytesOf([...[red, green, blue].map(linearToSrgb), alpha])];
  // The shader of the format's own time: the original reader throws on a name that Unity does not know.
  return { shader: 'Diffuse', color: color.every((byte) => byte === 255) ? undefined : color };
}

function boxOf({ positions }: UnityMesh): Pick<UnityRenderer, 'centre' | 'size'> {
  const { min, max } = boundsOf([positions]);
  return {
    centre: min.map((low, axis) => (low + max[axis]) / 2) as Vec3,
    size: min.map((low, axis) => max[axis] - low) as Vec3,
  };
}

/** A model's tree and drawn meshes. Unity allows one renderer on an object, so further parts get child nodes. */
export function unityModelOf(model: Model, rootName: string): UnityModel {
  const tree = plainTreeOf(model, rootName);
  const nodes = tree.nodes.map((node) => ({ name: node.name, parent: node.parent, ...mirrorTransform(node) }));
  const renderers: UnityRenderer[] = [];
  for (const [index, node] of model.nodes.entries()) {
    if (node.mesh === undefined || node.hidden || model.meshes[node.mesh].indices.length === 0) continue;
    const owner = index + tree.shift;
    const ready = readyForUnity(applyBlendShapes(model.meshes[node.mesh], node.shapeWeights), node, model.materials);
    const { mesh, rig } = placeMesh(model, tree, index, ready, tree.nodes[owner].world);
    const whole = unityMeshOf({ ...mesh, colors: undefined });
    if (rig) {
      whole.boneWeights = fourWeightsOf(mesh, rig.boneOfJoint, rig.looseBone);
      whole.bindPoses = mirrorMatrices(rig.inverseBinds);
    }
    const materials = mesh.submeshes.map((_, slot) => unityMaterialOf(model.materials[node.materials[slot]]));
    for (const [number, part] of fitMesh(whole).entries()) {
      if (number > 0) nodes.push(createNode({ name: node.name + partInfix(number), parent: owner }));
      renderers.push({
        node: number > 0 ? nodes.length - 1 : owner,
        bones: rig?.bones ?? [],
        materials,
        quality: AUTOMATIC_QUALITY,
        ...boxOf(part),
        mesh: part,
      });
    }
  }
  return { nodes, renderers };
}
