import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { CHOICE_SIDE, squareDirection } from '../../data/splat/baked-order.ts';

const ROUNDS = 16;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** How often a thing is seen from this many degrees above it: mostly from level or a little higher. */
function popularity(pitch: number): number {
  if (pitch > 45) return 0.25;
  return pitch > -12 ? 1 : pitch > -30 ? 0.2 : 0.03;
}

/**
 * Axes that lie near the directions from which a capture is most often seen, by k-means, and the table by which the
 * shader chooses among them.
 */
export function chooseAxes(count: number): { axes: Vec3[]; choices: Uint8Array } {
  const squares = Array.from({ length: CHOICE_SIDE ** 2 }, (_, square) => {
    const direction = squareDirection(square);
    const length = vec3.length(direction);
    vec3.scale(direction, direction, 1 / length);
    return { direction, weight: popularity((Math.asin(-direction[1]) * 180) / Math.PI) / length ** 3 };
  });
  let axes = Array.from({ length: count }, (_, index): Vec3 => {
    const height = (0.8 * (index + 0.5)) / count;
    const radius = Math.sqrt(1 - height ** 2);
    return [radius * Math.cos(index * GOLDEN_ANGLE), -height, radius * Math.sin(index * GOLDEN_ANGLE)];
  });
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
