import { vec3 } from 'gl-matrix';
import { bakeMesh } from '../model/bake.ts';
import { type Bounds, boundsOf } from '../model/bounds.ts';
import type { Model, Vector3 } from '../model/model.ts';

/** One drawn mesh, where it stands. */
export interface Piece extends Bounds {
  /** Large, and either flat like a sea or empty in the middle like a sky dome or a ring of hills. */
  isBackdrop: boolean;
}

/** Metres along the diagonal. Anything smaller could be a room or its floor. */
const SMALLEST_BACKDROP = 40;
/** A backdrop up to this many times the size of the rest still belongs in the picture. */
const TOLERATED = 1.4;
const NO_INDICES = new Uint32Array();
const OUTLIER_GAP = 3;
const NEAREST_OUTLIER = 20;
/** An island is a dot in a picture this many times its size. It needs this part of all pieces to stand for the world. */
const ISLAND = { dot: 6, leastShare: 0.15 };

export const diagonalOf = ({ min, max }: Bounds): number => vec3.distance(min, max);
export const centreOf = ({ min, max }: Bounds): Vector3 => vec3.lerp([0, 0, 0], min, max, 0.5) as Vector3;

export function unionOf(boxes: Bounds[]): Bounds {
  const union = boundsOf([]);
  for (const { min, max } of boxes) {
    for (let axis = 0; axis < 3; axis++) {
      union.min[axis] = Math.min(union.min[axis], min[axis]);
      union.max[axis] = Math.max(union.max[axis], max[axis]);
    }
  }
  return union;
}

export function medianOf(values: number[]): number {
  return Float64Array.from(values).sort()[(values.length - 1) >> 1];
}

function isBackdrop(positions: Float32Array, box: Bounds): boolean {
  if (diagonalOf(box) < SMALLEST_BACKDROP) return false;
  const [width, height, depth] = vec3.subtract([], box.max, box.min);
  if (height < Math.min(width, depth) * 0.02) return true;
  const centre = centreOf(box);
  // A half dome's middle is at its foot.
  const middles = [centre, [centre[0], box.min[1], centre[2]]];
  const isHollow = middles.some(([x, y, z]) => {
    let inside = 0;
    for (let at = 0; at < positions.length; at += 3) {
      const distance = Math.hypot(positions[at] - x, positions[at + 1] - y, positions[at + 2] - z);
      if (distance < Math.max(width, depth) * 0.35) inside++;
    }
    return inside < positions.length / 3 / 10;
  });
  return isHollow && Math.min(width, depth) > Math.max(width, depth) / 2;
}

export function piecesOf(model: Model): Piece[] {
  return model.nodes.flatMap((node) => {
    if (node.mesh === undefined || node.hidden) return [];
    const mesh = model.meshes[node.mesh];
    const { positions } = bakeMesh(model, node, {
      ...mesh,
      normals: undefined,
      tangents: undefined,
      indices: NO_INDICES,
    });
    const box = boundsOf([positions]);
    return Number.isFinite(diagonalOf(box)) ? [{ ...box, isBackdrop: isBackdrop(positions, box) }] : [];
  });
}

function distanceTo({ min, max }: Bounds, point: Vector3): number {
  return Math.hypot(...point.map((value, axis) => Math.max(min[axis] - value, 0, value - max[axis])));
}

/** Drops what lies beyond a wide gap: creators park spare objects and whole extra rooms far away. */
function withoutOutliers(pieces: Piece[], spawn: Vector3 | null): Piece[] {
  if (pieces.length < 3) return pieces;
  const centres = pieces.map(centreOf);
  const anchor = spawn ?? ([0, 1, 2].map((axis) => medianOf(centres.map((centre) => centre[axis]))) as Vector3);
  const byDistance = pieces.map((piece) => ({ piece, distance: distanceTo(piece, anchor) }));
  byDistance.sort((first, second) => first.distance - second.distance);
  let reach = 0;
  for (const [count, { piece, distance }] of byDistance.entries()) {
    if (count >= pieces.length / 2 && distance > Math.max(reach * OUTLIER_GAP, NEAREST_OUTLIER)) {
      return byDistance.slice(0, count).map((entry) => entry.piece);
    }
    reach = Math.max(reach, vec3.distance(centreOf(piece), anchor) + diagonalOf(piece) / 2);
  }
  return pieces;
}

/** The groups of pieces that wide empty bands part along one axis. */
function bandsAlong(pieces: Piece[], axis: number): Piece[][] {
  const bands: Piece[][] = [];
  let reach = -Infinity;
  for (const piece of pieces.toSorted((first, second) => first.min[axis] - second.min[axis])) {
    if (piece.min[axis] > reach + NEAREST_OUTLIER) bands.push([]);
    bands[bands.length - 1].push(piece);
    reach = Math.max(reach, piece.max[axis]);
  }
  return bands;
}

/** Games keep their stages far apart, and together those would be dots. The fullest then stands for them all. */
function mainIsland(pieces: Piece[]): Piece[] {
  const islands = [0, 2, 1, 0].reduce((groups, axis) => groups.flatMap((group) => bandsAlong(group, axis)), [pieces]);
  const fullest = islands.reduce((most, island) => (island.length > most.length ? island : most), []);
  const largest = islands.reduce((most, island) => Math.max(most, diagonalOf(unionOf(island))), 0);
  const areDots = largest * ISLAND.dot < diagonalOf(unionOf(pieces));
  return areDots && fullest.length >= Math.max(2, pieces.length * ISLAND.leastShare) ? fullest : pieces;
}

/** The pieces that a picture of the whole world should hold: not its sky, its sea or its strays. */
export function subjectOf(pieces: Piece[], spawn: Vector3 | null): Piece[] {
  const scenery = pieces.filter((piece) => !piece.isBackdrop);
  const subject = mainIsland(withoutOutliers(scenery, spawn));
  const backdrops = pieces
    .filter((piece) => piece.isBackdrop)
    .sort((first, second) => diagonalOf(first) - diagonalOf(second));
  let union = unionOf(subject);
  for (const piece of backdrops) {
    const grown = unionOf([union, piece]);
    if (subject.length > 0 && diagonalOf(grown) > diagonalOf(union) * TOLERATED) continue;
    subject.push(piece);
    union = grown;
  }
  return subject;
}
