import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { bakeMesh } from '../../data/model/bake.ts';
import { boundsOf, boundsUnder, emptyBounds } from '../../data/model/bounds.ts';
import type { Mesh, Model, ModelNode } from '../../data/model/model.ts';

/** One drawn mesh, where it stands. */
export interface Piece extends Bounds {
  /** Large, and either flat like a sea or empty in the middle like a sky dome or a ring of hills. */
  isBackdrop: boolean;
}

/** Metres along the diagonal. Anything smaller could be a room or its floor. */
const SMALLEST_BACKDROP = 40;
const NO_INDICES = new Uint32Array();

export const diagonalOf = ({ min, max }: Bounds): number => vec3.distance(min, max);
export const centreOf = ({ min, max }: Bounds): Vec3 => [
  (min[0] + max[0]) / 2,
  (min[1] + max[1]) / 2,
  (min[2] + max[2]) / 2,
];

export function unionOf(boxes: Bounds[]): Bounds {
  const union = emptyBounds();
  for (const { min, max } of boxes) {
    for (let axis = 0; axis < 3; axis++) {
      union.min[axis] = Math.min(union.min[axis], min[axis]);
      union.max[axis] = Math.max(union.max[axis], max[axis]);
    }
  }
  return union;
}

export function medianOf(values: ArrayLike<number>): number {
  return new Float64Array(values).sort()[(values.length - 1) >> 1];
}

function isBackdrop(positions: Float32Array, box: Bounds): boolean {
  if (diagonalOf(box) < SMALLEST_BACKDROP) return false;
  const [width, height, depth] = vec3.subtract([], box.max, box.min);
  if (height < Math.min(width, depth) * 0.02) return true;
  const isRound = Math.min(width, depth) > Math.max(width, depth) / 2;
  if (!isRound) return false;
  const centre = centreOf(box);
  // A half dome's middle is at its foot.
  const middles = [centre, [centre[0], box.min[1], centre[2]]];
  return middles.some(([x, y, z]) => {
    let inside = 0;
    for (let at = 0; at < positions.length; at += 3) {
      const distance = Math.hypot(positions[at] - x, positions[at + 1] - y, positions[at + 2] - z);
      if (distance < Math.max(width, depth) * 0.35) inside++;
    }
    return inside < positions.length / 3 / 10;
  });
}

function pieceOf(model: Model, node: ModelNode, mesh: Mesh): Piece {
  // Most pieces are small and rigid, and then need no copy of their vertices.
  const rigid = !node.skin && mesh.blendShapes.length === 0 && boundsUnder(mesh.positions, node.world);
  if (rigid && diagonalOf(rigid) < SMALLEST_BACKDROP) return { min: rigid.min, max: rigid.max, isBackdrop: false };
  const { positions } = bakeMesh(model, node, {
    ...mesh,
    normals: undefined,
    tangents: undefined,
    indices: NO_INDICES,
  });
  const box = boundsOf([positions]);
  return { ...box, isBackdrop: isBackdrop(positions, box) };
}

export function piecesOf(model: Model): Piece[] {
  const pieces: Piece[] = [];
  for (const node of model.nodes) {
    const piece = node.mesh !== undefined && !node.hidden && pieceOf(model, node, model.meshes[node.mesh]);
    if (piece && Number.isFinite(diagonalOf(piece))) pieces.push(piece);
  }
  return pieces;
}
