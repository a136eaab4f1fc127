import type { Vec3 } from '../core/geometry.ts';

export const RANKS = ['Excellent', 'Good', 'Medium', 'Poor', 'Very Poor'] as const;
export type Rank = (typeof RANKS)[number];
export type Platform = 'pc' | 'mobile';

/** Texture memory is in bytes, and bounds in metres. */
type Figure = number | boolean | Vec3;

interface Statistic {
  label: string;
  /** The most that each rank down to Poor allows. */
  pc: Figure[];
  /** Absent for components that VRChat removes on mobile. */
  mobile?: Figure[];
}

const MEBIBYTE = 2 ** 20;
const mebibytes = (...counts: number[]): number[] => counts.map((count) => count * MEBIBYTE);
const BOXES: Vec3[] = [
  [2.5, 2.5, 2.5],
  [4, 4, 4],
  [5, 6, 5],
  [5, 6, 5],
];
const SWITCH = { pc: [false, false, true, true], mobile: [false, false, false, true] };

/** From VRChat's "Performance Ranks" page of April 2026. */
export const STATISTICS = {
  triangles: { label: 'Triangles', pc: [32_000, 70_000, 70_000, 70_000], mobile: [7_500, 10_000, 15_000, 20_000] },
  materialSlots: { label: 'Material slots', pc: [4, 8, 16, 32], mobile: [1, 1, 2, 4] },
  skinnedMeshes: { label: 'Skinned meshes', pc: [1, 2, 8, 16], mobile: [1, 1, 2, 2] },
  basicMeshes: { label: 'Basic meshes', pc: [4, 8, 16, 24], mobile: [1, 1, 2, 2] },
  bones: { label: 'Bones', pc: [75, 150, 256, 400], mobile: [75, 90, 150, 150] },
  textureMemory: { label: 'Texture memory', pc: mebibytes(40, 75, 110, 150), mobile: mebibytes(10, 18, 25, 40) },
  bounds: { label: 'Bounds', pc: BOXES, mobile: BOXES },
  physBones: { label: 'PhysBones', pc: [4, 8, 16, 32], mobile: [0, 4, 6, 8] },
  physBoneTransforms: { label: 'PhysBone transforms', pc: [16, 64, 128, 256], mobile: [0, 16, 32, 64] },
  physBoneColliders: { label: 'PhysBone colliders', pc: [4, 8, 16, 32], mobile: [0, 4, 8, 16] },
  physBoneCollisionChecks: { label: 'PhysBone collision checks', pc: [32, 128, 256, 512], mobile: [0, 16, 32, 64] },
  contacts: { label: 'Contacts', pc: [8, 16, 24, 32], mobile: [2, 4, 8, 16] },
  constraints: { label: 'Constraints', pc: [100, 250, 300, 350], mobile: [30, 60, 120, 150] },
  constraintDepth: { label: 'Constraint depth', pc: [20, 50, 80, 100], mobile: [5, 15, 35, 50] },
  animators: { label: 'Animators', pc: [1, 4, 16, 32], mobile: [1, 1, 1, 2] },
  lights: { label: 'Lights', pc: [0, 0, 0, 1] },
  particleSystems: { label: 'Particle systems', pc: [0, 4, 8, 16], mobile: [0, 0, 0, 2] },
  particles: { label: 'Particles', pc: [0, 300, 1000, 2500], mobile: [0, 0, 0, 200] },
  meshParticleTriangles: { label: 'Mesh particle triangles', pc: [0, 1000, 2000, 5000], mobile: [0, 0, 0, 400] },
  particleTrails: { label: 'Particle trails', ...SWITCH },
  particleCollision: { label: 'Particle collision', ...SWITCH },
  trailRenderers: { label: 'Trail renderers', pc: [1, 2, 4, 8], mobile: [0, 0, 0, 1] },
  lineRenderers: { label: 'Line renderers', pc: [1, 2, 4, 8], mobile: [0, 0, 0, 1] },
  raycasts: { label: 'Raycasts', pc: [1, 4, 8, 15], mobile: [1, 2, 4, 8] },
  cloths: { label: 'Cloths', pc: [0, 1, 1, 1] },
  clothVertices: { label: 'Cloth vertices', pc: [0, 50, 100, 200] },
  physicsColliders: { label: 'Physics colliders', pc: [0, 1, 8, 8] },
  rigidbodies: { label: 'Rigidbodies', pc: [0, 1, 8, 8] },
  audioSources: { label: 'Audio sources', pc: [1, 4, 8, 8] },
  unreadableMeshes: { label: 'Meshes without Read/Write', pc: [0, 0, 0, 0], mobile: [0, 0, 0, 0] },
} satisfies Record<string, Statistic>;

export type StatisticName = keyof typeof STATISTICS;

/** A figure that is absent is not ranked. */
export type RankedFigures = { [Name in StatisticName]?: (typeof STATISTICS)[Name]['pc'][number] };

/** A statistic that holds an avatar at its rank. */
export interface Limit {
  statistic: StatisticName;
  label: string;
  value: Figure;
  /** The next better rank, and the most that it allows. */
  nextRank: Rank;
  needs: Figure;
  /** All of that in plain words. */
  text: string;
}

/** A box of exactly the limit's size comes out of a transform a little larger. */
const BOX_TOLERANCE = 1e-5;

function exceeds(value: Figure, limit: Figure): boolean {
  if (!Array.isArray(value) || !Array.isArray(limit)) return value > limit;
  return value.some((side, axis) => side > limit[axis] + BOX_TOLERANCE);
}

/** Rounded up, so that a figure that is just over a limit never reads as the limit. */
function inWords(statistic: StatisticName, figure: Figure): string {
  if (typeof figure === 'boolean') return figure ? 'on' : 'off';
  if (Array.isArray(figure))
    return `${figure.map((side) => Math.ceil((side - BOX_TOLERANCE) * 100) / 100 + 0).join(' x ')} m`;
  if (statistic === 'textureMemory') return `${Math.ceil((figure / MEBIBYTE) * 10) / 10} MB`;
  return String(figure).replace(/\B(?=(\d{3})+$)/g, ',');
}

function limitOf(statistic: StatisticName, value: Figure, limits: Figure[], passed: number): Limit {
  const needs = limits[passed - 1];
  const nextRank = RANKS[passed - 1];
  const { label } = STATISTICS[statistic];
  const wanted = needs === false ? 'it off' : needs === 0 ? 'none' : `at most ${inWords(statistic, needs)}`;
  return {
    statistic,
    label,
    value,
    nextRank,
    needs,
    text: `${label}: ${inWords(statistic, value)} (${nextRank} needs ${wanted})`,
  };
}

/** The worst figure sets the rank. `limits` are those that are that bad, unless it is Excellent. */
export function rankOn(platform: Platform, figures: RankedFigures): { rank: Rank; limits: Limit[] } {
  const ranked = (Object.entries(STATISTICS) as [StatisticName, Statistic][]).flatMap(([name, statistic]) => {
    const [value, limits] = [figures[name], statistic[platform]];
    if (value === undefined || !limits) return [];
    return [{ name, value, limits, passed: limits.filter((limit) => exceeds(value, limit)).length }];
  });
  const worst = Math.max(0, ...ranked.map(({ passed }) => passed));
  const worstOnes = ranked.filter(({ passed }) => worst > 0 && passed === worst);
  return {
    rank: RANKS[worst],
    limits: worstOnes.map(({ name, value, limits }) => limitOf(name, value, limits, worst)),
  };
}
