import type { Vec3 } from '../../../core/geometry.ts';

/** The figure's measures are in metres, with Y up and the face toward +Z. */
export const FIGURE_HEIGHT = 1.5;

export interface Bone {
  name: string;
  parent?: string;
  position: Vec3;
}

/** The squares of the outfit's texture, in order. */
export const SWATCHES = ['hair', 'ear', 'hoodie', 'sleeve', 'skin', 'leg', 'boot', 'scarf', 'tail'] as const;
export type Swatch = (typeof SWATCHES)[number];

/** A closed, rounded shape swept from one point to another. */
export interface Part {
  paint: Swatch | 'face';
  from: Vec3;
  to: Vec3;
  /** At `from` and at `to`. */
  radii: [number, number];
  /** 1 is an ellipsoid; less gives blunter ends. */
  roundness: number;
  /** Front to back, as a share of the radius. */
  depth?: number;
  /** How far the middle is pushed aside. */
  bend?: Vec3;
  /** Spread evenly along it. */
  bones: string[];
}

function sideBones(side: string, x: number): Bone[] {
  const chain = (parent: string, links: Record<string, Vec3>): Bone[] =>
    Object.entries(links).map(([name, position], index, all) => ({
      name: side + name,
      parent: index === 0 ? parent : side + all[index - 1][0],
      position,
    }));
  return [
    ...chain('Chest', {
      Shoulder: [0.04 * x, 0.8, 0],
      UpperArm: [0.12 * x, 0.79, 0],
      LowerArm: [0.25 * x, 0.69, 0],
      Hand: [0.37 * x, 0.6, 0],
    }),
    ...chain('Hips', {
      UpperLeg: [0.085 * x, 0.5, 0],
      LowerLeg: [0.09 * x, 0.29, 0],
      Foot: [0.095 * x, 0.08, 0],
      Toes: [0.095 * x, 0.03, 0.09],
    }),
  ];
}

export const BONES: Bone[] = [
  { name: 'Hips', position: [0, 0.52, 0] },
  { name: 'Spine', parent: 'Hips', position: [0, 0.62, 0] },
  { name: 'Chest', parent: 'Spine', position: [0, 0.73, 0] },
  { name: 'Neck', parent: 'Chest', position: [0, 0.84, 0] },
  { name: 'Head', parent: 'Neck', position: [0, 0.9, 0] },
  { name: 'Tail', parent: 'Hips', position: [0, 0.5, -0.12] },
  ...sideBones('Left', 1),
  ...sideBones('Right', -1),
];

function lock(from: Vec3, to: Vec3, bend: Vec3, radius: number): Part {
  return {
    paint: 'hair',
    from,
    to,
    bend,
    radii: [radius * 0.45, radius * 1.5],
    roundness: 1,
    depth: 0.6,
    bones: ['Head'],
  };
}

function sideParts(side: string, x: number): Part[] {
  const bones = (...names: string[]): string[] => names.map((name) => side + name);
  const limb = (
    paint: Swatch,
    from: Vec3,
    to: Vec3,
    radii: Part['radii'],
    roundness: number,
    names: string[],
  ): Part => ({
    paint,
    from,
    to,
    radii,
    roundness,
    bones: names,
  });
  return [
    { ...limb('ear', [0.13 * x, 1.22, 0], [0.25 * x, FIGURE_HEIGHT, 0.01], [0.16, 0.025], 0.5, ['Head']), depth: 0.45 },
    lock([0.215 * x, 0.84, 0.11], [0.17 * x, 1.3, 0.11], [0.06 * x, 0, 0.015], 0.06),
    lock([0.165 * x, 1.13, 0.2], [0.06 * x, 1.35, 0.1], [0.03 * x, 0.02, 0.045], 0.07),
    limb('sleeve', [0.08 * x, 0.82, 0], [0.375 * x, 0.595, 0], [0.055, 0.078], 0.35, bones('UpperArm', 'LowerArm')),
    limb('skin', [0.345 * x, 0.62, 0], [0.44 * x, 0.545, 0], [0.046, 0.05], 0.8, bones('Hand')),
    limb('leg', [0.095 * x, 0.06, 0], [0.08 * x, 0.56, 0], [0.05, 0.078], 0.3, bones('LowerLeg', 'UpperLeg')),
    limb('boot', [0.095 * x, 0, 0], [0.093 * x, 0.2, 0], [0.072, 0.068], 0.25, bones('Foot')),
    { ...limb('boot', [0.1 * x, 0, 0.065], [0.1 * x, 0.11, 0.05], [0.082, 0.06], 0.5, bones('Toes')), depth: 1.3 },
  ];
}

/** Each mesh has one material of its own name. */
export const MESHES: Record<'Face' | 'Body', Part[]> = {
  Face: [
    {
      paint: 'face',
      from: [0, 0.85, 0.02],
      to: [0, 1.31, 0.02],
      radii: [0.26, 0.24],
      roundness: 0.85,
      depth: 0.9,
      bones: ['Head'],
    },
  ],
  Body: [
    {
      paint: 'hair',
      from: [0, 0.87, -0.1],
      to: [0, 1.38, 0.02],
      radii: [0.275, 0.28],
      roundness: 0.85,
      depth: 0.88,
      bones: ['Head'],
    },
    lock([0.01, 1.12, 0.245], [0, 1.37, 0.1], [0, 0.025, 0.055], 0.075),
    { ...lock([0.07, 1.46, 0.1], [0, 1.35, 0.06], [-0.035, 0.025, 0], 0.016), depth: 1 },
    {
      paint: 'hoodie',
      from: [0, 0.42, 0],
      to: [0, 0.87, 0],
      radii: [0.215, 0.115],
      roundness: 0.3,
      depth: 0.8,
      bones: ['Hips', 'Spine', 'Chest'],
    },
    {
      paint: 'scarf',
      from: [0, 0.79, 0.01],
      to: [0, 0.89, 0],
      radii: [0.15, 0.15],
      roundness: 0.5,
      depth: 0.92,
      bones: ['Neck'],
    },
    {
      paint: 'scarf',
      from: [0.09, 0.63, 0.145],
      to: [0.06, 0.84, 0.12],
      radii: [0.045, 0.035],
      roundness: 0.25,
      depth: 0.4,
      bones: ['Chest'],
    },
    {
      paint: 'tail',
      from: [0, 0.5, -0.11],
      to: [-0.3, 0.56, -0.3],
      bend: [-0.02, -0.12, -0.06],
      radii: [0.025, 0.065],
      roundness: 0.5,
      bones: ['Hips', 'Tail'],
    },
    ...sideParts('Left', 1),
    ...sideParts('Right', -1),
  ],
};
