import { openMeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import type { Mesh } from './model.ts';

/**
 * Eight words a vertex: its four heaviest bones, then the bits of their weights, which sum to 1. A vertex
 * with no weight follows `looseBone`.
 */
export function fourWeightsOf(mesh: Mesh, boneOfJoint: number[], looseBone: number): Uint32Array {
  const vertices = mesh.positions.length / 3;
  const { offsets, joints, weights } = mesh.influences ?? {
    offsets: new Uint32Array(vertices + 1),
    joints: new Uint32Array(),
    weights: new Float32Array(),
  };
  using arena = openMeshCodecKernels(vertices * 36 + joints.length * 8 + boneOfJoint.length * 4);
  const kept = arena.allocate(Uint32Array, vertices * 8);
  arena.kernels.keepFourWeights(
    arena.adopt(offsets).byteOffset,
    arena.adopt(joints).byteOffset,
    arena.adopt(weights).byteOffset,
    vertices,
    arena.adopt(Uint32Array.from(boneOfJoint)).byteOffset,
    boneOfJoint.length,
    looseBone,
    kept.byteOffset,
  );
  return kept.slice();
}
