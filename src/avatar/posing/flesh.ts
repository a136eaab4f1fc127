import { applyBlendShapes, jointMatrixOf } from '../../data/model/bake.ts';
import type { Influences, Matrix, Model } from '../../data/model/model.ts';

/** A drawn mesh in world space, with the node that moves each vertex most. */
export interface Flesh {
  positions: Float32Array;
  indices: Uint32Array;
  owners: Int32Array;
}

/** For each vertex, the skin's joint with the most weight, or -1. */
function heaviestJoints({ offsets, joints, weights }: Influences): Int32Array {
  const heaviest = new Int32Array(offsets.length - 1).fill(-1);
  for (let vertex = 0; vertex < heaviest.length; vertex++) {
    let most = 0;
    for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) {
      if (!(weights[entry] > most)) continue;
      most = weights[entry];
      heaviest[vertex] = joints[entry];
    }
  }
  return heaviest;
}

/** `owners` and `matrices` have the mesh's own node first, and then each joint's. */
function place(source: Float32Array, joints: Int32Array, owners: number[], matrices: Matrix[]): Omit<Flesh, 'indices'> {
  const flesh = { positions: new Float32Array(source.length), owners: new Int32Array(joints.length) };
  for (let vertex = 0, at = 0; vertex < joints.length; vertex++, at += 3) {
    const slot = joints[vertex] + 1 < owners.length ? joints[vertex] + 1 : 0;
    const matrix = matrices[slot];
    flesh.owners[vertex] = owners[slot];
    for (let axis = 0; axis < 3; axis++) {
      flesh.positions[at + axis] =
        matrix[axis] * source[at] +
        matrix[axis + 4] * source[at + 1] +
        matrix[axis + 8] * source[at + 2] +
        matrix[axis + 12];
    }
  }
  return flesh;
}

/** Each vertex goes with that one node alone, which is near enough to measure by, and far quicker than skinning. */
export function fleshOf(model: Model): Flesh[] {
  return model.nodes.flatMap((node, index) => {
    if (node.mesh === undefined || node.hidden) return [];
    const { positions, indices, influences } = applyBlendShapes(model.meshes[node.mesh], node.shapeWeights);
    const { skin } = node;
    const joints = skin && influences ? heaviestJoints(influences) : new Int32Array(positions.length / 3).fill(-1);
    const owners = [index, ...(skin?.joints.map((joint) => (joint < 0 ? index : joint)) ?? [])];
    const matrices = [node.world, ...(skin?.joints.map((_, joint) => jointMatrixOf(model, node, skin, joint)) ?? [])];
    return { indices, ...place(positions, joints, owners, matrices) };
  });
}
