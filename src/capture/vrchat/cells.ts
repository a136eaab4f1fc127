import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import type { Points } from '../../data/splat/spatial-index.ts';
import { DEEPEST_NODE } from '../../formats/vrchat/layout.ts';
import type { Subject } from '../subject/subject.ts';

/** A run of splats in their stored order, cut in two if it has `halves`. */
export interface Cell {
  first: number;
  count: number;
  /** The box of nearly all of it. */
  center: Vec3;
  half: Vec3;
  depth: number;
  halves?: { axis: number; plane: number; low: Cell; high: Cell };
}

/** Every cell but the last holds a multiple of this, so that no group straddles two. */
const LARGEST_GROUP = 8;
const MOST_CELLS = Number(process.env.CELLS ?? 48);
const LEAST_TO_CUT = 512;
const SAMPLES = 1024;
const OUTLIERS = 0.03;
/** Visitors walk about on an object whose footprint is this many metres both ways. */
const WALKABLE = 8;

/** From outside, one cell is best, since it has no seams. From within, each part is seen from another side. */
export function isPlace({ kind, bounds: { min, max } }: Subject): boolean {
  return kind !== 'object' || Math.min(max[0] - min[0], max[2] - min[2]) > WALKABLE;
}

function cellOf({ rows, stride }: Points, numbers: Uint32Array, first: number, count: number, depth: number): Cell {
  const length = Math.min(count, SAMPLES);
  const ends = [0, 1, 2].map((axis) => {
    const at = (_: unknown, sample: number): number =>
      rows[stride * numbers[first + Math.floor((sample * count) / length)] + axis];
    const values = Float32Array.from({ length }, at).sort();
    return [OUTLIERS, 1 - OUTLIERS].map((share) => values[Math.floor(share * length)]);
  });
  const center = ends.map(([low, high]) => (low + high) / 2) as Vec3;
  return { first, count, center, half: ends.map(([low, high]) => (high - low) / 2) as Vec3, depth };
}

/** Cuts across the longest side, and keeps the order on each side. */
function cut(cell: Cell, points: Points, numbers: Uint32Array): Cell[] {
  const axis = cell.half.indexOf(Math.max(...cell.half));
  const plane = cell.center[axis];
  const own = numbers.subarray(cell.first, cell.first + cell.count);
  const highs = new Uint32Array(own.length);
  let [lowCount, highCount] = [0, 0];
  for (const number of own) {
    if (points.rows[points.stride * number + axis] < plane) own[lowCount++] = number;
    else highs[highCount++] = number;
  }
  own.set(highs.subarray(0, highCount), lowCount);
  lowCount -= lowCount % LARGEST_GROUP;
  if (lowCount === 0 || highCount === 0) return [];
  const low = cellOf(points, numbers, cell.first, lowCount, cell.depth + 1);
  const high = cellOf(points, numbers, cell.first + lowCount, cell.count - lowCount, cell.depth + 1);
  cell.halves = { axis, plane, low, high };
  return [low, high];
}

/**
 * Cuts a capture into cells, and rearranges `numbers` to match. One direction stands for all of a cell, so the first to
 * be cut are those that hold much and look wide from `ground`, where visitors are. With no ground it is one cell.
 */
export function cutIntoCells(points: Points, numbers: Uint32Array, ground: Bounds | null): Cell {
  const root = cellOf(points, numbers, 0, numbers.length, 0);
  if (!ground) return root;
  const { min, max } = ground;
  const nearest = vec3.distance(min, max) / 8;
  function need({ center, half, count, depth }: Cell): number {
    const inGround = vec3.max([], min, vec3.min([], max, center));
    const angle = vec3.length(half) / (nearest + vec3.distance(center, inGround));
    return count < LEAST_TO_CUT || depth === DEEPEST_NODE ? 0 : angle * Math.sqrt(count);
  }
  const open = [root];
  for (let cuts = 1; cuts < MOST_CELLS && open.length > 0; cuts++) {
    const [neediest] = open.sort((first, second) => need(second) - need(first)).splice(0, 1);
    if (need(neediest) > 0) open.push(...cut(neediest, points, numbers));
  }
  return root;
}
