import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { inverseBindOf } from '../../data/model/bake.ts';
import type { Model } from '../../data/model/model.ts';
import { invertMatrix } from '../../data/model/nodes.ts';
import type { HumanoidMap } from '../bone-names.ts';
import { measureSkeleton, positionOf, type Skeleton } from '../skeleton.ts';

/** An upright humanoid, measured for posing. */
export interface Body extends Skeleton {
  map: HumanoidMap;
  /** For each node, the point of the mesh about which it turns. */
  joints: Vec3[];
}

/** Bind data has to fit the mesh this much better than the nodes do, to be believed. */
const BETTER_FIT = 0.8;

/**
 * An FBX is drawn as it was modelled, but its bones may have been saved in a frame of an animation, and its
 * bind data may be wrong. Whichever lies nearer to the flesh tells where the joints are.
 */
function jointsOf({ model, centroids, weights }: Skeleton): Vec3[] {
  const saved = model.nodes.map(positionOf);
  const bound = [...saved];
  for (const { skin, world } of model.nodes) {
    for (const [index, joint] of skin && !skin.trusted ? skin.joints.entries() : []) {
      if (!skin || joint < 0) continue;
      const inMesh = invertMatrix(Float64Array.from(inverseBindOf(skin, index))).subarray(12, 15);
      bound[joint] = vec3.transformMat4([0, 0, 0], inMesh, world) as Vec3;
    }
  }
  const misfit = (joints: Vec3[]): number =>
    joints.reduce(
      (sum, joint, node) => sum + (weights[node] > 0 ? vec3.distance(joint, centroids[node] ?? joint) : 0),
      0,
    );
  return misfit(bound) < misfit(saved) * BETTER_FIT ? bound : saved;
}

export function measureBody(model: Model, map: HumanoidMap): Body {
  const skeleton = measureSkeleton(model);
  return { ...skeleton, map, joints: jointsOf(skeleton) };
}
