import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import { jointMatrixOf } from '../data/model/bake.ts';
import type { Influences, Model, ModelNode } from '../data/model/model.ts';

/** A model's node tree, with where each bone's flesh is. Unlike FBX bind data, that is never wrong. */
export interface Skeleton {
  model: Model;
  children: number[][];
  depths: number[];
  /** The total weight of the vertices that each node moves itself. */
  weights: number[];
  /** In world space: the middle of those vertices, or else of its children's. Null where nothing is weighted. */
  centroids: (Vec3 | null)[];
}

/** The nodes that a skin uses, or that the file marks as bones. */
export function bonesOf({ nodes }: Model): Set<number> {
  const bones = new Set([...nodes.keys()].filter((index) => nodes[index].bone));
  for (const skin of new Set(nodes.map((node) => node.skin))) {
    for (const joint of skin?.joints ?? []) if (joint >= 0) bones.add(joint);
  }
  return bones;
}

/** For each joint, its vertices' weighted x, y and z, and then their weight. */
function sumByJoint(
  positions: Float32Array,
  { offsets, joints, weights }: Influences,
  jointCount: number,
): Float64Array {
  const sums = new Float64Array(jointCount * 4);
  for (let vertex = 0; vertex < offsets.length - 1; vertex++) {
    for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) {
      const at = joints[entry] * 4;
      const weight = weights[entry];
      sums[at] += positions[vertex * 3] * weight;
      sums[at + 1] += positions[vertex * 3 + 1] * weight;
      sums[at + 2] += positions[vertex * 3 + 2] * weight;
      sums[at + 3] += weight;
    }
  }
  return sums;
}

export function meanOf(points: Vec3[]): Vec3 {
  const mean: Vec3 = [0, 0, 0];
  for (const point of points) vec3.scaleAndAdd(mean, mean, point, 1 / points.length);
  return mean;
}

export function measureSkeleton(model: Model): Skeleton {
  const { nodes, meshes } = model;
  const weights = nodes.map(() => 0);
  const centroids = nodes.map((): Vec3 | null => null);
  for (const node of nodes) {
    const { mesh, skin } = node;
    const { positions, influences } = meshes[mesh ?? -1] ?? {};
    if (!skin || !influences) continue;
    const sums = sumByJoint(positions, influences, skin.joints.length);
    for (const [index, joint] of skin.joints.entries()) {
      const weight = sums[index * 4 + 3];
      if (joint < 0 || !(weight > 0)) continue;
      const toWorld = jointMatrixOf(model, node, skin, index);
      const middle: Vec3 = [sums[index * 4] / weight, sums[index * 4 + 1] / weight, sums[index * 4 + 2] / weight];
      vec3.transformMat4(middle, middle, toWorld);
      weights[joint] += weight;
      centroids[joint] = vec3.lerp(middle, centroids[joint] ?? middle, middle, weight / weights[joint]) as Vec3;
    }
  }

  return skeletonOf(model, weights, centroids);
}

/** The skeleton of a clip, which may have no mesh: each joint stands for its flesh. */
export function bareSkeleton(model: Model): Skeleton {
  return skeletonOf(
    model,
    model.nodes.map(() => 1),
    model.nodes.map(positionOf),
  );
}

function skeletonOf(model: Model, weights: number[], centroids: (Vec3 | null)[]): Skeleton {
  const { nodes } = model;
  const children = nodes.map((): number[] => []);
  const depths: number[] = [];
  for (const [index, { parent }] of nodes.entries()) {
    children[parent]?.push(index);
    depths.push(parent < 0 ? 0 : depths[parent] + 1);
  }
  for (let index = nodes.length - 1; index >= 0; index--) {
    const below = children[index].map((child) => centroids[child]).filter((centroid) => centroid !== null);
    if (below.length > 0) centroids[index] ??= meanOf(below);
  }
  return { model, children, depths, weights, centroids };
}

/** The nodes after `top`, down to `bottom`. Empty unless that lies below it. */
export function pathBetween({ model, depths }: Skeleton, top: number, bottom: number): number[] {
  const path: number[] = [];
  let node = bottom;
  for (; depths[node] > depths[top]; node = model.nodes[node].parent) path.push(node);
  return node === top ? path.reverse() : [];
}

export const positionOf = ({ world }: Pick<ModelNode, 'world'>): Vec3 => [world[12], world[13], world[14]];

/** A node and all below it, parents first. */
export function subtreeOf({ children }: Skeleton, top: number): number[] {
  const nodes = [top];
  for (const node of nodes) for (const child of children[node]) nodes.push(child);
  return nodes;
}
