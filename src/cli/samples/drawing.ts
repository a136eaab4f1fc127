import type { Vec3 } from '../../core/geometry.ts';

const TURN = 2 * Math.PI;
const WING = ['FFD166', 'FF6B6B', 'C77DFF', '4CC9F0'];
const STEM = ['1B9E77', 'B7EF6B'];
const PETALS = [
  ['FFF3B0', 'FF5D8F', 'FFF3B0'],
  ['E0FBFC', '4EA8FF', 'E0FBFC'],
  ['FFF3B0', 'FF9E3D', 'FFF3B0'],
];

interface JsonStroke {
  color: { type: 'const' | 'gradient'; value: string[] };
  width: number;
  positions: number[];
}

/** A stroke through `at(0)` ... `at(1)`, to a hundredth of a millimetre. */
function stroke(colors: string[], width: number, points: number, at: (along: number) => Vec3): JsonStroke {
  const positions = Array.from({ length: points }, (_, point) => at(point / (points - 1 || 1)))
    .flat()
    .map((value) => Math.round(value * 1e5) / 1e5);
  return { color: { type: colors.length > 1 ? 'gradient' : 'const', value: colors }, width, positions };
}

/** Temple Fay's butterfly curve, with its wings raised towards the viewer. */
function butterfly([x, y, z]: Vec3, size: number, lean: number): JsonStroke[] {
  const place = (across: number, up: number): Vec3 => [
    x + size * (across * Math.cos(lean) + up * Math.sin(lean)),
    y + size * (up * Math.cos(lean) - across * Math.sin(lean)),
    z - size * 0.5 * Math.abs(across),
  ];
  const wings = Array.from({ length: 6 }, (_, loop) =>
    stroke([...WING, ...WING.toReversed().slice(1)], size / 14, 260, (along) => {
      const angle = (loop + along) * TURN;
      const reach = Math.exp(Math.cos(angle)) - 2 * Math.cos(4 * angle) - Math.sin(angle / 12) ** 5;
      return place(Math.sin(angle) * reach, Math.cos(angle) * reach);
    }),
  );
  const feelers = [-1, 1].map((side) =>
    stroke(['FFF3B0'], size / 14, 24, (along) => place(side * 0.6 * along ** 2, 0.8 + 2.1 * Math.sin(along * 1.7))),
  );
  return [...wings, ...feelers, stroke(['FFF3B0'], size / 4, 8, (along) => place(0, 0.9 - 2 * along))];
}

function flower(index: number): JsonStroke[] {
  const [x, z] = [(index - 3) * 0.27, 0.3 * Math.sin(index * 2.4)];
  const height = 0.2 + 0.045 * Math.abs(index - 3) ** 1.6 + 0.05 * Math.cos(index * 2.2);
  const stemAt = (along: number): Vec3 => [x + 0.04 * Math.sin(along * 4 + index), 0.7 + along * height, z];
  const [top, middle] = [stemAt(1), stemAt(0.25)];
  const leaves = [-1, 1].map((side) =>
    stroke(STEM, 0.006, 40, (along) => {
      const [out, bulge] = [Math.sin(along * Math.PI) * 0.1, Math.sin(along * TURN) * 0.018];
      return [middle[0] + side * (out - bulge), middle[1] + out * 0.5 + bulge, z + side * out * 0.4];
    }),
  );
  const count = 5 + (index % 3);
  const petals = Array.from({ length: count }, (_, petal) =>
    stroke(PETALS[index % PETALS.length], 0.007, 40, (along) => {
      const [angle, reach] = [((petal + along) / count) * TURN, Math.sin(along * Math.PI) * 0.085];
      return [top[0] + reach * Math.cos(angle), top[1] + reach * Math.sin(angle), z - 0.01 - 6 * reach ** 2];
    }),
  );
  const heart = stroke(['FFD166'], 0.034, 1, () => [top[0], top[1], z - 0.03]);
  return [stroke(STEM, 0.008, 40, stemAt), ...leaves, ...petals, heart];
}

/** Dots along a sunflower's spiral. */
function sparkle(index: number): JsonStroke {
  const [angle, reach] = [index * 2.39996, 0.55 + 0.45 * Math.sqrt(index / 40)];
  const position: Vec3 = [0.9 * reach * Math.cos(angle), 1.55 + 0.45 * reach * Math.sin(angle), 0.4 * Math.sin(index)];
  return stroke(['FFF3B0'], 0.008 + 0.004 * (index % 3), 1, () => position);
}

const jsonOf = (exportedData: JsonStroke[]): Uint8Array => Buffer.from(JSON.stringify({ exportedData }));

/** Butterflies over a flower bed, two metres wide, as QvPen Exporter JSON. */
export function sampleDrawingJson(): Uint8Array {
  return jsonOf([
    ...Array.from({ length: 7 }, (_, index) => flower(index)).flat(),
    ...butterfly([-0.68, 1.6, 0.25], 0.045, 0.5),
    ...butterfly([0, 1.47, 0], 0.13, -0.12),
    ...butterfly([0.7, 1.72, -0.2], 0.038, -0.55),
    ...Array.from({ length: 40 }, (_, index) => sparkle(index)),
  ]);
}

/** A ball of yarn with about this many points, in strokes of 200. */
export function sampleYarnJson(points: number): Uint8Array {
  const strokes = Array.from({ length: Math.ceil(points / 200) }, (_, index) =>
    stroke(index % 4 === 0 ? WING : [WING[index % 4]], 0.003, 200, (along) => {
      const [around, over] = [index * 2.39996 + along * Math.cos(index), index * 0.7 + along * Math.sin(index)];
      return [Math.cos(around) * Math.cos(over), 1.5 + Math.sin(over), Math.sin(around) * Math.cos(over)];
    }),
  );
  return jsonOf(strokes);
}
