import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { LARGEST_GROUP } from '../../data/splat/baked-order.ts';
import type { Points } from '../../data/splat/spatial-index.ts';
import { DEEPEST_NODE } from '../../formats/vrchat/layout.ts';
import { findFloor } from '../subject/floor.ts';
import type { Subject } from '../subject/subject.ts';

/** A run of splats in their stored order, cut in two if it has `halves`. */
export interface Cell {
  first: number;
  count: number;
  /** The box of nearly all of it. */
  center: Vec3;
  half: Vec3;
  halves?: { axis: number; plane: number; low: Cell; high: Cell };
}

/** A cell that may yet be cut, with its share of the samples. */
interface Draft {
  cell: Cell;
  samples: Vec3[];
  depth: number;
}

const MOST_CELLS = 48;
const SAMPLES = 8192;
const LEAST_SAMPLES = 4 * LARGEST_GROUP;
const OUTLIERS = 0.03;
/** Visitors walk about on an object whose footprint is so many metres both ways: with a floor, or without. */
const [WALKABLE_FLOOR, WALKABLE] = [2.5, 8];

/** From outside, one cell is best, since it has no seams. From within, each part is seen from another side. */
export function isPlace({ kind, bounds: { min, max }, spots }: Subject): boolean {
  const footprint = Math.min(max[0] - min[0], max[2] - min[2]);
  return kind !== 'object' || footprint > WALKABLE || (footprint > WALKABLE_FLOOR && findFloor(spots) !== null);
}

function draftOf(samples: Vec3[], depth: number): Draft {
  const ends = [0, 1, 2].map((axis) => {
    const values = new Float32Array(samples.map((sample) => sample[axis])).sort();
    return [OUTLIERS, 1 - OUTLIERS].map((share) => values[Math.floor(share * values.length)]);
  });
  const center = ends.map(([low, high]) => (low + high) / 2) as Vec3;
  const half = ends.map(([low, high]) => (high - low) / 2) as Vec3;
  return { cell: { first: 0, count: 0, center, half }, samples, depth };
}

/** Cuts across the longest side, unless that would leave too little on one side. */
function cut({ cell, samples, depth }: Draft): Draft[] {
  const axis = cell.half.indexOf(Math.max(...cell.half));
  const plane = cell.center[axis];
  const sides = [true, false].map((isLow) => samples.filter((sample) => sample[axis] < plane === isLow));
  if (depth === DEEPEST_NODE || sides.some((side) => side.length < LEAST_SAMPLES)) return [];
  const [low, high] = sides.map((side) => draftOf(side, depth + 1));
  cell.halves = { axis, plane, low: low.cell, high: high.cell };
  return [low, high];
}

/** One direction stands for all of a cell, so the first to be cut are those that hold much and look wide from `ground`. */
function growTree(root: Draft, { min, max }: Bounds): void {
  const nearest = vec3.distance(min, max) / 8;
  function need({ cell: { center, half }, samples }: Draft): number {
    const inGround = vec3.max([], min, vec3.min([], max, center));
    return (vec3.length(half) / (nearest + vec3.distance(center, inGround))) * Math.sqrt(samples.length);
  }
  const open = [root];
  for (let cuts = 1; cuts < MOST_CELLS && open.length > 0; cuts++) {
    const [neediest] = open.sort((first, second) => need(second) - need(first)).splice(0, 1);
    open.push(...cut(neediest));
  }
}

const cellsUnder = (cell: Cell): Cell[] =>
  cell.halves ? [cell, ...cellsUnder(cell.halves.low), ...cellsUnder(cell.halves.high)] : [cell];

/** Brings each cell's `numbers` together, in the order that they had, and notes where they are. */
function fillCells({ rows, stride }: Points, numbers: Uint32Array, root: Cell): void {
  const cells = cellsUnder(root);
  const axes = Uint8Array.from(cells, ({ halves }) => halves?.axis ?? 0);
  const planes = Float64Array.from(cells, ({ halves }) => halves?.plane ?? 0);
  const highs = Uint8Array.from(cells, ({ halves }) => (halves ? cells.indexOf(halves.high) : 0));
  const homes = new Uint8Array(numbers.length);
  const starts = new Uint32Array(cells.length + 1);
  for (let splat = 0; splat < homes.length; splat++) {
    let at = 0;
    while (highs[at] > 0) at += 1 + Number(rows[splat * stride + axes[at]] >= planes[at]) * (highs[at] - at - 1);
    homes[splat] = at;
    starts[at + 1]++;
  }
  for (let at = 0; at < cells.length; at++) starts[at + 1] += starts[at];
  // No group may straddle two cells, so a few splats go with the next.
  const firsts = starts.map((start) => (start < homes.length ? start - (start % LARGEST_GROUP) : start));
  for (const [at, cell] of cells.entries()) {
    Object.assign(cell, { first: firsts[at], count: firsts[at + cellsUnder(cell).length] - firsts[at] });
  }
  const before = numbers.slice();
  for (let at = 0; at < before.length; at++) numbers[starts[homes[before[at]]]++] = before[at];
}

/**
 * Cuts a capture into cells that suit visitors on `ground`, and rearranges `numbers`, a spatial order of all its
 * rows, to match. With no ground it is one cell.
 */
export function cutIntoCells(points: Points, numbers: Uint32Array, ground: Bounds | null): Cell {
  const length = Math.min(numbers.length, SAMPLES);
  const samples = Array.from({ length }, (_, sample): Vec3 => {
    const row = points.stride * numbers[Math.floor((sample * numbers.length) / length)];
    return [points.rows[row], points.rows[row + 1], points.rows[row + 2]];
  });
  const root = draftOf(samples, 0);
  if (!ground) return { ...root.cell, count: numbers.length };
  growTree(root, ground);
  fillCells(points, numbers, root.cell);
  return root.cell;
}
