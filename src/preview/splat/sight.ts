import type { Vec3 } from '../../core/geometry.ts';
import type { Sample } from './samples.ts';

const NUMBERS = 5;
/** Shells of distance around the eye. */
const SHELLS = 24;

/** Samples as the numbers x, y, z, area and the log of the radius. */
export const flatten = (samples: Sample[]): Float32Array =>
  Float32Array.from(samples.flatMap(({ center, area, radius }) => [...center, area, Math.log(radius)]));

export interface Gaze {
  eye: Vec3;
  /** What is nearer is cut away. */
  near: number;
  /** What is further counts as being here. */
  far: number;
  /** Cells around the horizon. A quarter as many lie from 45 degrees down to 45 up. */
  columns: number;
}

export interface Sight {
  /** For each cell, the share of all splats that shows in it. Cells go column by column, from a yaw of 0. */
  shares: Float32Array;
  /** The usual radius of what shows in the directions where most splats lie. */
  grain: number;
}

/** Estimates what a panorama would show, taking the splats in each cell and shell as an even haze. */
export function sightOf(samples: Float32Array, { eye, near, far, columns }: Gaze): Sight {
  const rows = columns / 4;
  const cellAngle = (2 * Math.PI) / columns;
  const shellsPerLog = SHELLS / Math.log(far / near);
  const counts = new Float32Array(columns * rows * SHELLS);
  const covers = new Float32Array(counts.length);
  const coveredLogs = new Float32Array(counts.length);
  const [eyeX, eyeY, eyeZ] = eye;
  for (let at = 0; at < samples.length; at += NUMBERS) {
    const x = samples[at] - eyeX;
    const y = samples[at + 1] - eyeY;
    const z = samples[at + 2] - eyeZ;
    const distance = Math.sqrt(x * x + y * y + z * z);
    const row = Math.floor(((Math.SQRT2 * y) / distance + 1) * (rows / 2));
    if (!(distance > near && row >= 0 && row < rows)) continue;
    const column = Math.floor(Math.atan2(z, x) / cellAngle + columns) % columns;
    const shell = Math.min(SHELLS - 1, Math.floor(Math.log(distance / near) * shellsPerLog));
    counts[(column * rows + row) * SHELLS + shell] += NUMBERS / samples.length;
    const cover = samples[at + 3] / (distance * cellAngle) ** 2;
    // A large splat spills over a square of cells.
    const spill = Math.min(Math.floor(Math.sqrt(cover) / 2), rows);
    const coverEach = cover / (2 * spill + 1) ** 2;
    for (let across = column - spill; across <= column + spill; across++) {
      const first = ((across + columns) % columns) * rows;
      for (let up = Math.max(0, row - spill); up <= Math.min(rows - 1, row + spill); up++) {
        covers[(first + up) * SHELLS + shell] += coverEach;
        coveredLogs[(first + up) * SHELLS + shell] += coverEach * samples[at + 4];
      }
    }
  }

  const shares = new Float32Array(columns * rows);
  // Each cell weighs as much as it holds splats and is covered.
  let [filled, filledLogs] = [0, 0];
  for (let cell = 0; cell < shares.length; cell++) {
    let [held, clear, shownLogs] = [0, 1, 0];
    for (let slot = cell * SHELLS; slot < (cell + 1) * SHELLS; slot++) {
      const cover = covers[slot];
      if (cover === 0) continue;
      const hidden = -Math.expm1(-cover);
      shares[cell] += (clear * counts[slot] * hidden) / cover;
      held += counts[slot];
      shownLogs += (clear * coveredLogs[slot] * hidden) / cover;
      clear *= 1 - hidden;
    }
    filled += held * (1 - clear);
    filledLogs += held * shownLogs;
  }
  return { shares, grain: Math.exp(filledLogs / filled) };
}
