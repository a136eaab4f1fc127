import type { Vec3 } from '../../core/geometry.ts';
import { clamp } from '../../core/numbers.ts';

/**
 * Orders that are sorted beforehand, as a shader with no script needs them. A tree of planes cuts the capture into
 * cells, which are drawn from the far side of each plane first. Each cell is sorted along several axes, and is drawn
 * along the one that points most nearly at the eye. An axis serves both ways. Gaussians.shader does the same.
 */
export interface BakedOrder {
  count: number;
  /** Splats that are stored together and move together. */
  groupSize: number;
  /**
   * Eight numbers a node, the root first. A branch has a point on its plane, the number of its high child, the
   * plane's normal, and the groups of its low child, which is the next node. A cell has its centre, 0, its half
   * widths, and its groups.
   */
  nodes: Float32Array;
  /** For each square of `choiceSquare`: twice the axis, plus one where the eye is at its low end. */
  choices: Uint8Array;
  /** For each axis in turn: the groups of each cell, rising along it. */
  groups: Uint32Array;
  /** Four bytes a splat, of which three are the lowest of its position. They put each group in order as it is drawn. */
  places?: Uint8Array;
}

export const LARGEST_GROUP = 8;
export const NODE_FLOATS = 8;
export const CHOICE_SIDE = 64;

/** Unfolds a direction onto a square, by way of an octahedron whose poles are on y. */
function choiceSquare([x, y, z]: Vec3): number {
  const sum = Math.abs(x) + Math.abs(y) + Math.abs(z) || 1;
  const fold = (own: number, other: number): number => (y > 0 ? (own < 0 ? -1 : 1) * (sum - Math.abs(other)) : own);
  const [column, row] = [fold(x, z), fold(z, x)].map((value) =>
    Math.min(CHOICE_SIDE - 1, Math.floor(((value / sum + 1) * CHOICE_SIDE) / 2)),
  );
  return row * CHOICE_SIDE + column;
}

/** The direction through the middle of a square, on that octahedron. */
export function squareDirection(square: number): Vec3 {
  const [u, v] = [square % CHOICE_SIDE, Math.floor(square / CHOICE_SIDE)].map((at) => (2 * at + 1) / CHOICE_SIDE - 1);
  const y = Math.abs(u) + Math.abs(v) - 1;
  return y > 0 ? [Math.sign(u) * (1 - Math.abs(v)), y, Math.sign(v) * (1 - Math.abs(u))] : [u, y, v];
}

/** From a cell's centre to a far eye. An eye that is close looks at the part beside it, so it counts from there. */
function towardsEye(offset: Vec3, half: Vec3): Vec3 {
  const nearness = clamp(1.6 - Math.hypot(...offset) / (Math.hypot(...half) || 1e-20), 0, 0.8);
  return offset.map((value, axis) => value - nearness * clamp(value, -half[axis], half[axis])) as Vec3;
}

const depths = new Float64Array(LARGEST_GROUP);

/** Lists a group's splats at `next`, from back to front. They lie so close that their lowest bytes tell them apart. */
function sortGroup(
  places: Uint8Array,
  lowest: number,
  end: number,
  [x, y, z]: Vec3,
  into: Uint32Array,
  next: number,
): void {
  const from = 4 * lowest;
  for (let splat = lowest, at = from; splat < end; splat++, at += 4) {
    const depth =
      x * ((places[at] - places[from] + 128) & 255) +
      y * ((places[at + 1] - places[from + 1] + 128) & 255) +
      z * ((places[at + 2] - places[from + 2] + 128) & 255);
    let rank = splat - lowest;
    for (; rank > 0 && depths[rank - 1] > depth; rank--) {
      depths[rank] = depths[rank - 1];
      into[next + rank] = into[next + rank - 1];
    }
    depths[rank] = depth;
    into[next + rank] = splat;
  }
}

/** The splats from back to front, for an eye in their own axes. */
export function bakedOrderFor(
  order: BakedOrder,
  eye: Vec3,
  into: Uint32Array = new Uint32Array(order.count),
): Uint32Array {
  const { count, groupSize, nodes, choices, groups, places } = order;
  const groupCount = Math.ceil(count / groupSize);
  let next = 0;
  function visit(node: number, first: number): void {
    const [x, y, z, highChild, u, v, w, length] = nodes.subarray(NODE_FLOATS * node, NODE_FLOATS * (node + 1));
    const offset: Vec3 = [eye[0] - x, eye[1] - y, eye[2] - z];
    if (highChild > 0) {
      const isEyeHigh = offset[0] * u + offset[1] * v + offset[2] * w > 0;
      if (isEyeHigh) visit(node + 1, first);
      visit(highChild, first + length);
      if (!isEyeHigh) visit(node + 1, first);
      return;
    }
    const direction = towardsEye(offset, [u, v, w]);
    const choice = choices[choiceSquare(direction)];
    const start = (choice >> 1) * groupCount + first;
    for (let rank = 0; rank < length; rank++) {
      const lowest = groupSize * groups[start + (choice & 1 ? length - 1 - rank : rank)];
      const end = Math.min(count, lowest + groupSize);
      if (places) sortGroup(places, lowest, end, direction, into, next);
      else for (let splat = lowest; splat < end; splat++) into[next + splat - lowest] = splat;
      next += Math.max(0, end - lowest);
    }
  }
  visit(0, 0);
  return into;
}
