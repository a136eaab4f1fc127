import type { Vec3 } from '../../core/geometry.ts';
import type { Model } from '../../data/model/model.ts';
import { boundJoints } from '../bind-pose.ts';
import type { HumanoidMap } from '../bone-names.ts';
import { measureSkeleton, positionOf, type Skeleton } from '../skeleton.ts';

/** An upright humanoid, measured for posing. */
export interface Body extends Skeleton {
  map: HumanoidMap;
  /** For each node, the point of the mesh about which it turns. */
  joints: Vec3[];
}

export function measureBody(model: Model, map: HumanoidMap): Body {
  const skeleton = measureSkeleton(model);
  const bound = boundJoints(skeleton);
  const joints = model.nodes.map(({ world }, node) => positionOf({ world: bound.get(node) ?? world }));
  return { ...skeleton, map, joints };
}
