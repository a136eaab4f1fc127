import type { Vec3 } from '../core/geometry.ts';

export const RANKS = ['Excellent', 'Good', 'Medium', 'Poor', 'Very Poor'] as const;
export type Rank = (typeof RANKS)[number];

/** What VRChat ranks and a model's file can tell. Texture memory is in bytes, and sizes in metres. */
export interface RankedFigures {
  triangles: number;
  materialSlots: number;
  skinnedMeshes: number;
  basicMeshes: number;
  bones: number;
  textureMemory: number;
  size: Vec3;
}

type Limits = Record<Exclude<keyof RankedFigures, 'size'>, number[]>;

const mebibytes = (...counts: number[]): number[] => counts.map((count) => count * 2 ** 20);

/** The most that each rank down to Poor allows, from VRChat's "Performance Ranks" page of April 2026. */
const LIMITS: Record<'pc' | 'mobile', Limits> = {
  pc: {
    triangles: [32_000, 70_000, 70_000, 70_000],
    materialSlots: [4, 8, 16, 32],
    skinnedMeshes: [1, 2, 8, 16],
    basicMeshes: [4, 8, 16, 24],
    bones: [75, 150, 256, 400],
    textureMemory: mebibytes(40, 75, 110, 150),
  },
  mobile: {
    triangles: [7_500, 10_000, 15_000, 20_000],
    materialSlots: [1, 1, 2, 4],
    skinnedMeshes: [1, 1, 2, 2],
    basicMeshes: [1, 1, 2, 2],
    bones: [75, 90, 150, 150],
    textureMemory: mebibytes(10, 18, 25, 40),
  },
};

const SIZE_LIMITS: Vec3[] = [
  [2.5, 2.5, 2.5],
  [4, 4, 4],
  [5, 6, 5],
  [5, 6, 5],
];

/** The worst figure sets the rank. `limitedBy` names those that are that bad, unless it is Excellent. */
export function rankOn(platform: keyof typeof LIMITS, figures: RankedFigures): { rank: Rank; limitedBy: string[] } {
  const limitsPassed = Object.entries(LIMITS[platform]).map(([name, limits]): [string, number] => [
    name,
    limits.filter((limit) => figures[name as keyof Limits] > limit).length,
  ]);
  limitsPassed.push([
    'bounds',
    SIZE_LIMITS.filter((box) => box.some((limit, axis) => figures.size[axis] > limit)).length,
  ]);
  const worst = Math.max(...limitsPassed.map(([, passed]) => passed));
  const limitedBy = limitsPassed.filter(([, passed]) => worst > 0 && passed === worst).map(([name]) => name);
  return { rank: RANKS[worst], limitedBy };
}
