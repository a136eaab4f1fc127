import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { centreOf, diagonalOf, medianOf, type Piece, unionOf } from '../../unity/project/survey.ts';

/** A backdrop up to this many times the size of the rest still belongs in the picture. */
const TOLERATED = 1.4;
/** What is this many times further off than all the rest reaches, and this many metres, is not part of it. */
const OUTLIER_GAP = 3;
const NEAREST_OUTLIER = 20;
/** An island is a dot in a picture this many times its size. It needs this part of all pieces to stand for the world. */
const ISLAND = { dot: 6, leastShare: 0.15 };

function distanceTo({ min, max }: Bounds, point: Vec3): number {
  let squares = 0;
  for (let axis = 0; axis < 3; axis++) squares += Math.max(min[axis] - point[axis], 0, point[axis] - max[axis]) ** 2;
  return Math.sqrt(squares);
}

/** Drops what lies beyond a wide gap: creators park spare objects and whole extra rooms far away. */
function withoutOutliers(pieces: Piece[], spawn: Vec3 | null): Piece[] {
  if (pieces.length < 3) return pieces;
  const middleAlong = (axis: number): number => medianOf(pieces.map(({ min, max }) => (min[axis] + max[axis]) / 2));
  const anchor = spawn ?? ([0, 1, 2].map(middleAlong) as Vec3);
  const distances = new Float64Array(pieces.length).map((_, index) => distanceTo(pieces[index], anchor));
  const usual = medianOf(distances);
  if (distances.every((distance) => distance <= usual * OUTLIER_GAP)) return pieces;
  const order = [...pieces.keys()].sort((first, second) => distances[first] - distances[second]);
  let reach = 0;
  for (const [count, index] of order.entries()) {
    if (count >= pieces.length / 2 && distances[index] > Math.max(reach * OUTLIER_GAP, NEAREST_OUTLIER)) {
      return order.slice(0, count).map((nearer) => pieces[nearer]);
    }
    reach = Math.max(reach, vec3.distance(centreOf(pieces[index]), anchor) + diagonalOf(pieces[index]) / 2);
  }
  return pieces;
}

/** The groups of pieces that wide empty bands part along one axis. */
function bandsAlong(pieces: Piece[], axis: number): Piece[][] {
  const starts = new Float64Array(pieces.length).map((_, index) => pieces[index].min[axis]).sort();
  const ends = new Float64Array(pieces.length).map((_, index) => pieces[index].max[axis]).sort();
  // Where as many pieces have ended as have started, there is nothing.
  const cuts = starts.filter((start, index) => index === 0 || start > ends[index - 1] + NEAREST_OUTLIER);
  if (cuts.length === 1) return [pieces];
  const bands = Array.from(cuts, (): Piece[] => []);
  for (const piece of pieces) {
    let band = 0;
    for (let step = 2 ** Math.floor(Math.log2(cuts.length)); step >= 1; step /= 2) {
      if (cuts[band + step] <= piece.min[axis]) band += step;
    }
    bands[band].push(piece);
  }
  return bands;
}

/** Games keep their stages far apart, and together those would be dots. The fullest then stands for them all. */
function mainIsland(pieces: Piece[]): Piece[] {
  const islands = [0, 2, 1].reduce((groups, axis) => groups.flatMap((group) => bandsAlong(group, axis)), [pieces]);
  const fullest = islands.reduce((most, island) => (island.length > most.length ? island : most), []);
  if (islands.length < 2) return pieces;
  const largest = islands.reduce((most, island) => Math.max(most, diagonalOf(unionOf(island))), 0);
  const areDots = largest * ISLAND.dot < diagonalOf(unionOf(pieces));
  return areDots && fullest.length >= Math.max(2, pieces.length * ISLAND.leastShare) ? fullest : pieces;
}

/** The pieces that a picture of the whole world should hold: not its sky, its sea or its strays. */
export function subjectOf(pieces: Piece[], spawn: Vec3 | null): Piece[] {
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
