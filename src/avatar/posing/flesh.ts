import { bakeMesh } from '../../data/model/bake.ts';
import type { Model } from '../../data/model/model.ts';

/** A drawn mesh in world space, with the node that moves each vertex most. */
export interface Flesh {
  positions: Float32Array;
  indices: Uint32Array;
  owners: Int32Array;
}

export function fleshOf(model: Model): Flesh[] {
  return model.nodes.flatMap((node, index) => {
    if (node.mesh === undefined || node.hidden) return [];
    const mesh = model.meshes[node.mesh];
    const { positions, indices } = bakeMesh(model, node, { ...mesh, normals: undefined, tangents: undefined });
    const owners = new Int32Array(positions.length / 3).fill(index);
    if (!node.skin || !mesh.influences) return { positions, indices, owners };
    const { offsets, joints, weights } = mesh.influences;
    const nodeOfJoint = node.skin.joints;
    for (let vertex = 0; vertex < owners.length; vertex++) {
      let most = 0;
      for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) {
        if (weights[entry] <= most || !(nodeOfJoint[joints[entry]] >= 0)) continue;
        most = weights[entry];
        owners[vertex] = nodeOfJoint[joints[entry]];
      }
    }
    return { positions, indices, owners };
  });
}
