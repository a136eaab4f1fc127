import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import type { SplatTable } from '../../../data/splat/table.ts';

/** Empty voxels on every side, so that no search leaves the grid. */
export const MARGIN = 3;
/** Metres. A doorway is ten of these wide, and a step two high. */
const USUAL_VOXEL = 0.08;
const LEAST_ACROSS = 40;
const MOST_VOXELS = 6e6;
/** Splats are sampled out to this many standard deviations, and at most this many times each way. */
const [REACH, MOST_SAMPLES] = [2, 24];
/** The share of a voxel's face that its splats must cover. A surface may be shared between two voxels. */
const SOLID_COVER = 0.3;

/** Where a capture is solid, in the rows' axes. Voxel (x, y, z) has the number x + y strides[1] + z strides[2]. */
export interface Voxels {
  origin: Vec3;
  size: number;
  counts: Vec3;
  strides: Vec3;
  /** For each solid voxel: where the surface lies in it, in voxels from the origin. */
  solid: Map<number, Vec3>;
}

function gridFor({ min, max }: Bounds): Voxels {
  const sides = vec3.subtract([], max, min) as Vec3;
  let size = Math.min(USUAL_VOXEL, Math.max(...sides) / LEAST_ACROSS) || USUAL_VOXEL;
  const countsAt = (): Vec3 => sides.map((side) => Math.ceil(side / size) + 2 * MARGIN + 4) as Vec3;
  while (countsAt().reduce((product, count) => product * count) > MOST_VOXELS) size *= 1.1;
  const counts = countsAt();
  const origin = min.map((low) => low - (MARGIN + 2) * size) as Vec3;
  return { origin, size, counts, strides: [1, counts[0], counts[0] * counts[1]], solid: new Map() };
}

/** The share of a Gaussian in each of the equal strips that span it, with where each lies. */
const STRIPS = Array.from({ length: MOST_SAMPLES + 1 }, (_, count) => {
  const places = Array.from({ length: count }, (_, strip) => REACH * ((2 * strip + 1) / count - 1));
  const total = places.reduce((sum, place) => sum + Math.exp(-(place ** 2) / 2), 0);
  return places.map((place) => ({ place, share: Math.exp(-(place ** 2) / 2) / total }));
});

/** Spreads each splat's flat side over the voxels that it crosses. */
export function voxelize({ rows, stride }: SplatTable, bounds: Bounds): Voxels {
  const voxels = gridFor(bounds);
  const { origin, size, counts, strides } = voxels;
  // Cover, and the cover-weighted place within the voxel.
  const sums = new Float32Array(4 * strides[2] * counts[2]);
  function add(x: number, y: number, z: number, cover: number): void {
    if (!(Math.min(x, y, z, counts[0] - x, counts[1] - y, counts[2] - z) > MARGIN)) return;
    const at = 4 * (Math.floor(x) + Math.floor(y) * strides[1] + Math.floor(z) * strides[2]);
    sums[at] += cover;
    sums[at + 1] += cover * (x % 1);
    sums[at + 2] += cover * (y % 1);
    sums[at + 3] += cover * (z % 1);
  }

  const [turn, u, v] = [new Float64Array(4), new Float64Array(3), new Float64Array(3)];
  const stripsAlong = (sigma: number): (typeof STRIPS)[number] =>
    STRIPS[Math.max(1, Math.min(MOST_SAMPLES, Math.ceil(4 * REACH * sigma)))];
  for (let row = 0; row < rows.length; row += stride) {
    const thinnest =
      rows[row + 3] <= Math.min(rows[row + 4], rows[row + 5]) ? 0 : rows[row + 4] <= rows[row + 5] ? 1 : 2;
    const [first, second] = [(thinnest + 1) % 3, (thinnest + 2) % 3];
    const [long, wide] = [Math.exp(rows[row + 3 + first]) / size, Math.exp(rows[row + 3 + second]) / size];
    const length = Math.hypot(rows[row + 6], rows[row + 7], rows[row + 8], rows[row + 9]) || 1;
    for (let part = 0; part < 4; part++) turn[part] = rows[row + 6 + ((part + 1) % 4)] / length;
    u.fill(0)[first] = long;
    v.fill(0)[second] = wide;
    vec3.transformQuat(u, u, turn);
    vec3.transformQuat(v, v, turn);
    const [along, across] = [stripsAlong(long), stripsAlong(wide)];
    const opacity = 1 / (1 + Math.exp(-rows[row + 13]));
    const x = (rows[row] - origin[0]) / size;
    const y = (rows[row + 1] - origin[1]) / size;
    const z = (rows[row + 2] - origin[2]) / size;
    for (const { place: a, share } of along) {
      for (const { place: b, share: other } of across) {
        const cover = opacity * Math.min(1, 2 * Math.PI * long * wide * share * other);
        add(x + a * u[0] + b * v[0], y + a * u[1] + b * v[1], z + a * u[2] + b * v[2], cover);
      }
    }
  }

  for (let voxel = 0; 4 * voxel < sums.length; voxel++) {
    const cover = sums[4 * voxel];
    if (cover < SOLID_COVER) continue;
    voxels.solid.set(
      voxel,
      cornerOf(voxels, voxel).map((low, axis) => low + sums[4 * voxel + 1 + axis] / cover) as Vec3,
    );
  }
  return voxels;
}

/** A voxel's lowest corner, in voxels from the origin. */
export function cornerOf({ counts, strides }: Voxels, voxel: number): Vec3 {
  return [voxel % counts[0], Math.floor(voxel / strides[1]) % counts[1], Math.floor(voxel / strides[2])];
}
