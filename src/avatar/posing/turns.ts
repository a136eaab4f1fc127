import { mat4, type quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import type { Matrix } from '../../data/model/model.ts';
import { identityMatrix, invertMatrix, matrixOf, multiplyMatrices, transformOf } from '../../data/model/nodes.ts';
import type { Pose } from '../pose.ts';
import type { Body } from './body.ts';

/** By node: how far it ends up turned from its rest, in world space. It pivots on its joint, and others go along. */
export type Turns = Map<number, quat>;

/** The move in world space that turns about `joint` and takes that to `place`. */
export function pivot(turn: quat, joint: Vec3, place: Vec3): Matrix {
  const move = new Float64Array(16);
  mat4.fromRotationTranslationScaleOrigin(move, turn, vec3.subtract([], place, joint), [1, 1, 1], joint);
  return move;
}

/** The local transforms that give those turns, whatever axes the bones have. `lift` raises the hips. */
export function poseOf({ model, joints, map }: Body, turns: Turns, leaders: Map<number, number>, lift = 0): Pose {
  const { nodes, root } = model;
  const still = identityMatrix();
  function movesWith(known: Matrix[] | null): Matrix[] {
    const moves: Matrix[] = [];
    for (const [index, { parent }] of nodes.entries()) {
      const [above, turn, leader] = [moves[parent] ?? still, turns.get(index), leaders.get(index)];
      if (turn) {
        const place = vec3.transformMat4([0, 0, 0], joints[index], above) as Vec3;
        if (index === map.hips) place[1] += lift;
        moves.push(pivot(turn, joints[index], place));
      } else moves.push(known && leader !== undefined ? known[leader] : above);
    }
    return moves;
  }
  // A leader may come after its follower.
  const moves = movesWith(movesWith(null));
  const pose: Pose = new Map();
  for (const [index, node] of nodes.entries()) {
    const above = moves[node.parent] ?? still;
    if (mat4.exactEquals(moves[index], above)) continue;
    const parent = nodes[node.parent]?.world ?? root;
    const inverse = invertMatrix(multiplyMatrices(above, parent));
    pose.set(index, transformOf(multiplyMatrices(inverse, moves[index], parent, matrixOf(node))));
  }
  return pose;
}
