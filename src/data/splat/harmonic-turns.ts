import type { Vec3 } from '../../core/geometry.ts';
import type { Turn } from './source.ts';

/** Bands 1 to 3 of the 3DGS basis, at a direction. */
export function harmonicBasis([x, y, z]: Vec3): number[][] {
  const root = (numerator: number, denominator: number): number => Math.sqrt(numerator / (denominator * Math.PI));
  const [xx, yy, zz] = [x * x, y * y, z * z];
  return [
    [-y, z, -x].map((value) => root(3, 4) * value),
    [x * y, -y * z, (2 * zz - xx - yy) / Math.sqrt(12), -x * z, (xx - yy) / 2].map((value) => root(15, 4) * value),
    [
      -root(35, 32) * y * (3 * xx - yy),
      root(105, 4) * x * y * z,
      -root(21, 32) * y * (4 * zz - xx - yy),
      root(7, 16) * z * (2 * zz - 3 * xx - 3 * yy),
      -root(21, 32) * x * (4 * zz - xx - yy),
      root(105, 16) * z * (xx - yy),
      -root(35, 32) * x * (xx - 3 * yy),
    ],
  ];
}

export const turnVector = (turn: Turn, [x, y, z]: Vec3): Vec3 =>
  [0, 1, 2].map((axis) => turn[0][axis] * x + turn[1][axis] * y + turn[2][axis] * z) as Vec3;

/** Directions and weights that integrate a product of two harmonics exactly: Gauss's four heights, seven times round. */
function quadrature(): { direction: Vec3; weight: number }[] {
  return [-1, 1].flatMap((side) =>
    [-1, 1].flatMap((outer) => {
      const height = side * Math.sqrt(3 / 7 + ((outer * 2) / 7) * Math.sqrt(6 / 5));
      const radius = Math.sqrt(1 - height * height);
      const step = (2 * Math.PI) / 7;
      return Array.from({ length: 7 }, (_, index) => ({
        direction: [radius * Math.cos(index * step), radius * Math.sin(index * step), height] as Vec3,
        weight: (step * (18 - outer * Math.sqrt(30))) / 36,
      }));
    }),
  );
}

/** For each band, and each of its coefficients, the coefficients that it becomes when the splat is turned. */
export function harmonicTurns(turn: Turn): number[][][] {
  const samples = quadrature().map(({ direction, weight }) => ({
    weight,
    before: harmonicBasis(direction),
    after: harmonicBasis(turnVector(turn, direction)),
  }));
  return samples[0].before.map((functions, band) =>
    functions.map((_, from) =>
      functions.map((_, to) => {
        const share = samples.reduce(
          (sum, { weight, before, after }) => sum + weight * before[band][from] * after[band][to],
          0,
        );
        // Half turns then only change signs, exactly.
        return Math.abs(share) < 1e-12 ? 0 : share;
      }),
    ),
  );
}
