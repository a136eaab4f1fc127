import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { quantileOf, SPOT } from './spots.ts';

const CELLS = 40 ** 3;
/** The most cells that a large splat spills over, to each side. */
const MOST_SPILL = 3;
/** Nearer things than this many cells are taken for the same surface, and hide nothing. */
const SURFACE_CELLS = 3;

/** A capture as a grid of even haze, for judging what can be seen from where. */
export class Haze {
  readonly cell: number;
  readonly sides: number[];
  /** The share of the light that gets through each cell. */
  readonly clear: Float32Array;
  /** The share of the detail that lies in each cell. Detail is the finer half of the splats, if they fit in a cell. */
  readonly shares: Float32Array;

  constructor(
    spots: Float32Array,
    readonly bounds: Bounds,
  ) {
    const lengths = bounds.max.map((most, axis) => most - bounds.min[axis]);
    const longest = Math.max(...lengths, 1e-9);
    this.cell = Math.cbrt(lengths.reduce((volume, length) => volume * Math.max(length, longest / 16), 1) / CELLS);
    this.sides = lengths.map((length) => Math.floor(length / this.cell) + 1);
    const [width, height, depth] = this.sides;
    const thickness = new Float32Array(width * height * depth);
    this.shares = new Float32Array(thickness.length);
    const usualGrain = Math.min(quantileOf(spots, SPOT.grain, 0.5), Math.log(this.cell / 2));
    for (let at = 0; at < spots.length; at += SPOT.floats) {
      const x = Math.floor((spots[at] - bounds.min[0]) / this.cell);
      const y = Math.floor((spots[at + 1] - bounds.min[1]) / this.cell);
      const z = Math.floor((spots[at + 2] - bounds.min[2]) / this.cell);
      if (x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth) continue;
      if (spots[at + SPOT.grain] <= usualGrain) this.shares[this.indexOf(x, y, z)] += spots[at + SPOT.opacity];
      const cover = Math.hypot(spots[at + SPOT.cover], spots[at + SPOT.cover + 1], spots[at + SPOT.cover + 2]);
      // A flat splat spills only along its own plane.
      const spill = (axis: number): number => {
        const reach = Math.exp(spots[at + SPOT.grain]) * Math.sqrt(1.001 - spots[at + SPOT.normal + axis] ** 2);
        return Math.min(MOST_SPILL, Math.round(reach / this.cell));
      };
      const [wide, tall, deep] = [spill(0), spill(1), spill(2)];
      const each = cover / this.cell ** 2 / ((2 * wide + 1) * (2 * tall + 1) * (2 * deep + 1));
      for (let k = Math.max(0, z - deep); k <= Math.min(depth - 1, z + deep); k++) {
        for (let j = Math.max(0, y - tall); j <= Math.min(height - 1, y + tall); j++) {
          for (let i = Math.max(0, x - wide); i <= Math.min(width - 1, x + wide); i++) {
            thickness[this.indexOf(i, j, k)] += each;
          }
        }
      }
    }
    const total = this.shares.reduce((sum, share) => sum + share);
    this.shares = this.shares.map((share) => share / total || 0);
    this.clear = thickness.map((value) => Math.exp(-value));
  }

  indexOf(x: number, y: number, z: number): number {
    return (z * this.sides[1] + y) * this.sides[0] + x;
  }

  /** For each cell, the share of the detail that lies in it and shows from no end of any axis. */
  hiddenShares(): Float32Array {
    const { sides, clear, shares } = this;
    const shown = new Float32Array(shares.length);
    const steps = [1, sides[0], sides[0] * sides[1]];
    for (const [axis, step] of steps.entries()) {
      const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
      for (let line = 0; line < sides[across] * sides[along]; line++) {
        const first = (line % sides[across]) * steps[across] + Math.floor(line / sides[across]) * steps[along];
        const last = first + (sides[axis] - 1) * step;
        for (let place = 0, forward = 1, backward = 1; place < sides[axis]; place++) {
          shown[first + place * step] += forward;
          shown[last - place * step] += backward;
          if (place < SURFACE_CELLS - 1) continue;
          forward *= clear[first + (place - SURFACE_CELLS + 1) * step];
          backward *= clear[last - (place - SURFACE_CELLS + 1) * step];
        }
      }
    }
    return shares.map((share, cell) => share * Math.max(0, 1 - shown[cell]));
  }

  /**
   * Follows a ray. `met` is how much of `shares` it sees for a unit of solid angle, `escapes` the light that gets out,
   * and `reach` how far it goes before half is stopped.
   */
  trace(eye: Vec3, [stepX, stepY, stepZ]: Vec3, shares: Float32Array): { met: number; escapes: number; reach: number } {
    const { sides, bounds, cell, clear } = this;
    let x = (eye[0] - bounds.min[0]) / cell;
    let y = (eye[1] - bounds.min[1]) / cell;
    let z = (eye[2] - bounds.min[2]) / cell;
    let [met, escapes, reach] = [0, 1, 0];
    for (let far = 0; escapes > 0.02; far++, x += stepX, y += stepY, z += stepZ) {
      if (!(x >= 0 && y >= 0 && z >= 0 && x < sides[0] && y < sides[1] && z < sides[2])) break;
      const index = this.indexOf(x | 0, y | 0, z | 0);
      met += escapes * shares[index] * far * far;
      escapes *= clear[index];
      if (escapes > 0.5) reach = far * cell;
    }
    return { met, escapes, reach };
  }
}
