import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import type { Color } from '../../../data/model/color.ts';
import type { Orbit, SceneMesh } from '../../../render/scene.ts';
import { middleOf } from './placing.ts';

/** Grid lines on each side of the middle. */
const LINES = 20;
const GRID_COLOR: Color = [0.22, 0.23, 0.26, 1];
const CROP_COLOR: Color = [1, 0.7, 0.1, 1];
const FIGURE_COLOR: Color = [0.45, 0.5, 0.6, 1];
const AXIS_COLORS: Color[] = [
  [1, 0.2, 0.17, 1],
  [0.16, 0.72, 0.21, 1],
  [0.19, 0.43, 1, 1],
];

/** A person 1.7 m tall, as ellipsoids: the middle and the radii of each. */
const BODY: [middle: Vec3, radii: Vec3][] = [
  [
    [0, 1.585, 0],
    [0.09, 0.115, 0.1],
  ],
  [
    [0, 1.25, 0],
    [0.185, 0.24, 0.11],
  ],
  [
    [0, 1, 0],
    [0.165, 0.22, 0.11],
  ],
  ...[-1, 1].flatMap((side): [Vec3, Vec3][] => [
    [
      [0.215 * side, 1.09, 0],
      [0.05, 0.34, 0.055],
    ],
    [
      [0.085 * side, 0.52, 0],
      [0.08, 0.5, 0.085],
    ],
    [
      [0.085 * side, 0.035, 0.05],
      [0.05, 0.035, 0.12],
    ],
  ]),
];
const [RINGS, SLICES] = [10, 14];

/** Where the guides go. They are made again only when this changes. */
export interface GuidePlan {
  /** Metres between grid lines, and the x and z of the grid's middle. */
  step: number;
  middle: number[];
  figure: Vec3;
  crop?: Bounds;
}

/** The grid is in metres, or in tenths or tens of them where metres would be too few or too many to see. */
export function planGuides({ target, distance }: Orbit, subject: Bounds, crop?: Bounds): GuidePlan {
  const step = distance > 1.5 && distance < 40 ? 1 : 10 ** Math.floor(Math.log10(distance / 1.5));
  const middle = [target[0], target[2]].map((place) => Math.round(place / step / 5) * step * 5);
  return { step, middle, figure: [subject.min[0] - 0.4, 0, middleOf(subject)[2]], crop };
}

function lines(color: Color, ends: number[]): SceneMesh {
  const positions = Float32Array.from(ends);
  const indices = Uint32Array.from({ length: ends.length / 3 }, (_, index) => index);
  const material = { color, alpha: 'opaque', unlit: true } as const;
  const batches = [{ firstIndex: 0, indexCount: indices.length, topology: 'line-list', material } as const];
  return { positions, normals: new Float32Array(), indices, batches };
}

/** In pieces of one cell, since some adapters drop a whole line that passes the eye. */
function run(from: Vec3, axis: number, step: number, cells: number): number[] {
  const after = (cell: number): number[] => from.with(axis, from[axis] + cell * step);
  return Array.from({ length: cells }, (_, cell) => [...after(cell), ...after(cell + 1)]).flat();
}

function grid({ step, middle }: GuidePlan): SceneMesh {
  const [x, z] = middle.map((place) => place - LINES * step);
  const ends = Array.from({ length: 2 * LINES + 1 }, (_, line) => [
    ...run([x + line * step, 0, z], 2, step, 2 * LINES),
    ...run([x, 0, z + line * step], 0, step, 2 * LINES),
  ]);
  return lines(GRID_COLOR, ends.flat());
}

/** A hair above the floor, so that the grid does not flicker through. */
const axes = ({ step }: GuidePlan): SceneMesh[] =>
  AXIS_COLORS.map((color, axis) => lines(color, run([0, step / 500, 0], axis, step, LINES)));

function edgesOf({ min, max }: Bounds): SceneMesh {
  const corner = (bits: number): number[] => min.map((least, axis) => ((bits >> axis) & 1 ? max[axis] : least));
  const ends = Array.from({ length: 8 }, (_, bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).flatMap((bit) => [...corner(bits), ...corner(bits | bit)]),
  );
  return lines(CROP_COLOR, ends.flat());
}

function figureAt(feet: Vec3): SceneMesh {
  const [positions, normals, indices]: number[][] = [[], [], []];
  for (const [middle, radii] of BODY) {
    for (let ring = 0; ring <= RINGS; ring++) {
      for (let slice = 0; slice <= SLICES; slice++) {
        const [down, around] = [(Math.PI * ring) / RINGS, (2 * Math.PI * slice) / SLICES];
        const outward = [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
        const [here, above] = [positions.length / 3, positions.length / 3 - SLICES - 1];
        if (ring > 0 && slice > 0) indices.push(here, here - 1, above, above, here - 1, above - 1);
        positions.push(...outward.map((part, axis) => feet[axis] + middle[axis] + part * radii[axis]));
        normals.push(...outward.map((part, axis) => part / radii[axis]));
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
    batches: [{ firstIndex: 0, indexCount: indices.length, material: { color: FIGURE_COLOR, alpha: 'opaque' } }],
  };
}

export function guideMeshes(plan: GuidePlan): SceneMesh[] {
  return [grid(plan), ...axes(plan), figureAt(plan.figure), ...(plan.crop ? [edgesOf(plan.crop)] : [])];
}
