import { vec3 } from 'gl-matrix';
import { inverseBindOf } from '../data/model/bake.ts';
import type { Matrix, Model, ModelNode, Skin } from '../data/model/model.ts';
import { invertMatrix, matrixOf, multiplyMatrices, transformOf } from '../data/model/nodes.ts';
import { measureSkeleton, positionOf, type Skeleton } from './skeleton.ts';

/** Bind data has to fit the mesh this much better than the nodes do, to be believed. */
const BETTER_FIT = 0.8;

/**
 * An FBX is drawn as it was modelled, but its bones may have been saved in a frame of an animation, and its
 * bind data may be wrong. These are its joints' world matrices by that data, or none if the nodes lie nearer to the flesh.
 */
export function boundJoints({ model, centroids, weights }: Skeleton): Map<number, Matrix> {
  const bound = new Map<number, Matrix>();
  for (const { skin, world } of model.nodes) {
    for (const [index, joint] of skin && !skin.trusted ? skin.joints.entries() : []) {
      if (skin && joint >= 0)
        bound.set(joint, multiplyMatrices(world, invertMatrix(Float64Array.from(inverseBindOf(skin, index)))));
    }
  }
  const misfit = (worldOf: (node: number) => Matrix): number =>
    weights.reduce((sum, weight, node) => {
      const flesh = weight > 0 && centroids[node];
      return flesh ? sum + vec3.distance(positionOf({ world: worldOf(node) }), flesh) : sum;
    }, 0);
  const saved = (node: number): Matrix => model.nodes[node].world;
  return misfit((node) => bound.get(node) ?? saved(node)) < misfit(saved) * BETTER_FIT ? bound : new Map();
}

/** The same skin for joints that have each been moved by a matrix in their own space. */
function rebound(skin: Skin, moves: Map<number, Matrix>): Skin {
  const inverseBinds = skin.inverseBinds.slice();
  for (const [index, joint] of skin.joints.entries()) {
    const move = moves.get(joint);
    if (move) inverseBinds.set(multiplyMatrices(invertMatrix(move), inverseBindOf(skin, index)), index * 16);
  }
  return { ...skin, inverseBinds };
}

/** `posed` looking just as it does, with its bones inside its flesh, so that it bends rightly in another program. */
export function withBonesInFlesh(posed: Model, unposed: Model): Model {
  if (!unposed.nodes.some(({ skin }) => skin && !skin.trusted)) return posed;
  const moves = new Map<number, Matrix>();
  for (const [joint, bound] of boundJoints(measureSkeleton(unposed))) {
    const { world, mesh } = unposed.nodes[joint];
    const resized = matrixOf({ ...transformOf(bound), scale: transformOf(world).scale });
    if (mesh === undefined) moves.set(joint, multiplyMatrices(invertMatrix(world), resized));
  }
  if (moves.size === 0) return posed;
  const nodes: ModelNode[] = [];
  for (const [index, node] of posed.nodes.entries()) {
    const [before, parent] = [posed.nodes, nodes].map((list) => list[node.parent]?.world ?? posed.root);
    const move = moves.get(index);
    // A mesh stays where it is drawn, and a bone's tip goes with the bone.
    let { world } = node;
    if (move) world = multiplyMatrices(world, move);
    else if (node.mesh === undefined && parent !== before)
      world = multiplyMatrices(parent, invertMatrix(before), world);
    const local = move || parent !== before ? transformOf(multiplyMatrices(invertMatrix(parent), world)) : {};
    nodes.push({ ...node, ...local, world, skin: node.skin?.trusted ? rebound(node.skin, moves) : node.skin });
  }
  return { ...posed, nodes };
}
