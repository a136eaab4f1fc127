import { type ReadonlyVec3, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { CHOICE_SIDE, squareDirection } from '../../data/splat/baked-order.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import { touchinessOf } from './touchiness.ts';

const ROUNDS = 24;
/** The more axes there are, the more of them can be spared for the sides where the order is touchy. */
const CROWDING = 0.1;

/** How often a thing is seen from a direction, in which down is +y: mostly from level or a little higher. */
export function popularity(direction: ReadonlyVec3): number {
  const pitch = (Math.asin(-direction[1]) * 180) / Math.PI;
  if (pitch > 45) return 0.25;
  return pitch > -12 ? 1 : pitch > -30 ? 0.2 : 0.03;
}

export interface Axes {
  axes: Vec3[];
  /** As in `BakedOrder`. */
  choices: Uint8Array;
}

interface Square {
  direction: Vec3;
  weight: number;
}

/** Each next axis is the direction that those before it serve worst. */
function farApart(squares: Square[], count: number): Vec3[] {
  const misses = new Float64Array(squares.length).fill(1);
  return Array.from({ length: count }, () => {
    let [worst, most] = [0, -1];
    for (const [square, { weight }] of squares.entries()) {
      const loss = Math.sqrt(weight) * misses[square];
      if (loss > most) [worst, most] = [square, loss];
    }
    const axis = squares[worst].direction;
    squares.forEach(({ direction }, square) => {
      misses[square] = Math.min(misses[square], 1 - Math.abs(vec3.dot(axis, direction)));
    });
    return axis;
  });
}

/**
 * Axes that lie near the directions from which a capture is most often seen, and where its order changes fastest, by k-means, and the table by which the
 * shader chooses among them.
 */
export function chooseAxes(table: SplatTable, count: number): Axes {
  const touchiness = touchinessOf(table);
  const squares = Array.from({ length: CHOICE_SIDE ** 2 }, (_, square) => {
    const direction = squareDirection(square);
    const length = vec3.length(direction);
    vec3.scale(direction, direction, 1 / length);
    return { direction, weight: (popularity(direction) * touchiness(direction) ** (count * CROWDING)) / length ** 3 };
  });
  let axes = farApart(squares, count);
  const choices = new Uint8Array(squares.length);
  for (let round = 0; ; round++) {
    const sums = axes.map((axis) => vec3.scale([0, 0, 0], axis, 1e-9));
    squares.forEach(({ direction, weight }, square) => {
      let [best, bestDot] = [0, 0];
      for (let axis = 0; axis < count; axis++) {
        const dot = vec3.dot(axes[axis], direction);
        if (Math.abs(dot) <= Math.abs(bestDot)) continue;
        best = axis;
        bestDot = dot;
      }
      choices[square] = 2 * best + Number(bestDot < 0);
      vec3.scaleAndAdd(sums[best], sums[best], direction, Math.sign(bestDot) * weight);
    });
    if (round === ROUNDS) return { axes, choices };
    axes = sums.map((sum) => vec3.normalize(sum, sum) as Vec3);
  }
}
