import { openMeshKernels } from '../../kernels/mesh.ts';
import type { Influences } from './model.ts';

/** The points that one joint moves, and how strongly. */
export interface JointWeights {
  points: Int32Array;
  strengths: Float64Array;
}

const firstOf = (list: Int32Array | Float64Array, length: number): ArrayLike<number> =>
  list.length === length ? list : list.subarray(0, length);

/** Weights that are not positive, or that name no point, are dropped. */
export function influencesOfJoints(lists: JointWeights[], pointCount: number): Influences {
  const lengthOf = (list: JointWeights): number => Math.min(list.points.length, list.strengths.length);
  const count = lists.reduce((sum, list) => sum + lengthOf(list), 0);
  using arena = openMeshKernels(count * 20 + (pointCount + lists.length) * 4);
  const points = arena.allocate(Int32Array, count);
  const strengths = arena.allocate(Float64Array, count);
  const ends = arena.allocate(Uint32Array, lists.length);
  let end = 0;
  for (const [joint, list] of lists.entries()) {
    const length = lengthOf(list);
    if (length > 0) {
      points.set(firstOf(list.points, length), end);
      strengths.set(firstOf(list.strengths, length), end);
    }
    end += length;
    ends[joint] = end;
  }
  const offsets = arena.zeros(Uint32Array, pointCount + 2);
  const joints = arena.allocate(Uint32Array, count);
  const weights = arena.allocate(Float32Array, count);
  arena.kernels.weightsByPoint(
    points.byteOffset,
    strengths.byteOffset,
    ends.byteOffset,
    count,
    pointCount,
    offsets.byteOffset,
    joints.byteOffset,
    weights.byteOffset,
  );
  const kept = offsets[pointCount];
  return { offsets: offsets.slice(0, pointCount + 1), joints: joints.slice(0, kept), weights: weights.slice(0, kept) };
}

function selectOffsets(from: Uint32Array, sources: Uint32Array): { offsets: Uint32Array; total: number } {
  using arena = openMeshKernels(from.byteLength + sources.byteLength * 2);
  const offsets = arena.allocate(Uint32Array, sources.length + 1);
  const [fromAt, sourcesAt] = [from, sources].map((array) => arena.adopt(array).byteOffset);
  const total = arena.kernels.selectOffsets(fromAt, sourcesAt, sources.length, offsets.byteOffset);
  return { offsets: offsets.slice(), total };
}

/** Vertex v gets the weights of vertex `sources[v]`. */
export function selectInfluences(from: Influences, sources: Uint32Array): Influences {
  const { offsets, total } = selectOffsets(from.offsets, sources);
  using arena = openMeshKernels(from.offsets.byteLength + from.joints.byteLength * 2 + (sources.length + total) * 4);
  const [offsetsAt, sourcesAt] = [from.offsets, sources].map((array) => arena.adopt(array).byteOffset);
  const selected = arena.allocate(Uint32Array, total);
  const [joints, weights] = [from.joints, from.weights].map((words) => {
    arena.kernels.selectLists(offsetsAt, arena.adopt(words).byteOffset, sourcesAt, sources.length, selected.byteOffset);
    return selected.slice().buffer;
  });
  return { offsets, joints: new Uint32Array(joints), weights: new Float32Array(weights) };
}
