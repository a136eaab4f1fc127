import { quat } from 'gl-matrix';
import { clamp } from '../../core/numbers.ts';
import { CENTER_FLOATS, type Gaussians, HARMONICS_BYTES, TRAIT_FLOATS } from '../../data/splat/gaussians.ts';
import { FIELD, HARMONICS_UNIT, HARMONICS_VALUES, harmonicAt, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';

/** An opaque Gaussian's half-size in standard deviations. A fainter one's falls as this power of its opacity. */
const [OPAQUE_HALF_SIZE, OPACITY_POWER] = [1.35, 0.66];
/** Gaussians are drawn about this many pixels wider than they are. */
const BLUR = 0.32;
const THINNEST = 0.03;
const MOST_HARMONIC = 32767;
/** By the index of a Gaussian's thinnest axis: the turn that makes that axis z. */
const TO_FLAT = [quat.fromValues(0.5, 0.5, 0.5, 0.5), quat.fromValues(-0.5, -0.5, -0.5, 0.5), quat.create()];

export const opacitiesOf = ({ count, traits }: Gaussians): Float32Array =>
  new Float32Array(count).map((_, index) => traits[index * TRAIT_FLOATS + 3]);

/** Adds a swatch for each of these Gaussians, in the plane of its two longest axes. `pixel` is a view's usual one. */
export function addSeeds(rows: SwatchRows, gaussians: Gaussians, numbers: number[], pixel: number): void {
  const { centers, traits, harmonics } = gaussians;
  const { values } = rows;
  const signed = harmonics && new Int8Array(harmonics.buffer, harmonics.byteOffset, harmonics.length);
  const turn = quat.create();
  for (const number of numbers) {
    const index = rows.count++;
    const [at, from] = [index * SWATCH_FLOATS, number * TRAIT_FLOATS];
    const sigmas = [traits[from], traits[from + 1], traits[from + 2]];
    const thinnest = sigmas.lastIndexOf(Math.min(...sigmas));
    const least = THINNEST * Math.max(...sigmas);
    const spread = OPAQUE_HALF_SIZE * traits[from + 3] ** OPACITY_POWER;
    const logSize = (axis: number): number =>
      Math.log(spread * Math.max(least, Math.hypot(sigmas[axis % 3], pixel * BLUR)));
    values[at + FIELD.logLength] = logSize(thinnest + 1);
    values[at + FIELD.logWidth] = logSize(thinnest + 2);
    values.set(quat.multiply(turn, traits.subarray(from + 4, from + 8), TO_FLAT[thinnest]), at + FIELD.turn);
    for (let axis = 0; axis < 3; axis++) {
      values[at + FIELD.center + axis] = centers[number * CENTER_FLOATS + axis];
      values[at + FIELD.color + axis] = clamp(traits[from + 8 + axis], 0, 1);
    }
    if (!rows.harmonics || !signed) continue;
    const unit = (traits[from + 11] * HARMONICS_UNIT) / 127;
    for (let byte = 3; byte < HARMONICS_BYTES; byte++) {
      const value = clamp(signed[number * HARMONICS_BYTES + byte] * unit, -MOST_HARMONIC, MOST_HARMONIC);
      rows.harmonics[index * HARMONICS_VALUES + harmonicAt(Math.floor(byte / 3), byte % 3)] = value;
    }
  }
}
