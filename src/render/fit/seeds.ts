import { quat } from 'gl-matrix';
import { CENTER_FLOATS, type Gaussians, HARMONICS_BYTES, TRAIT_FLOATS } from '../../data/splat/gaussians.ts';
import {
  blankRows,
  FIELD,
  HARMONICS_UNIT,
  HARMONICS_VALUES,
  harmonicAt,
  highest,
  SWATCH_FLOATS,
  type SwatchRows,
} from './swatch-rows.ts';

/** An opaque Gaussian's half-size in standard deviations. A fainter one covers as much less as it is fainter. */
const OPAQUE_HALF_SIZE = 1.5;
const BLUR = 0.4;
const THINNEST = 0.03;
/** By the index of a Gaussian's thinnest axis: the turn that makes that axis z. */
const TO_FLAT = [quat.fromValues(0.5, 0.5, 0.5, 0.5), quat.fromValues(-0.5, -0.5, -0.5, 0.5), quat.create()];

export const opacityOf = ({ traits }: Gaussians, index: number): number => traits[index * TRAIT_FLOATS + 3];

/** The `most` Gaussians that are most opaque, of those with any size. */
export function chooseSeeds(gaussians: Gaussians, most: number): number[] {
  const hasSize = (index: number): boolean => gaussians.centers[index * CENTER_FLOATS + 3] > 1e-15;
  const scores = new Float32Array(gaussians.count).map((_, index) =>
    hasSize(index) ? opacityOf(gaussians, index) : 0,
  );
  return highest(scores, most);
}

/** A swatch for each of these Gaussians, in the plane of its two longest axes. */
export function swatchesOf(gaussians: Gaussians, numbers: number[], pixel: number, withHarmonics: boolean): SwatchRows {
  const { centers, traits, harmonics } = gaussians;
  const rows = blankRows(numbers.length, withHarmonics);
  const { values } = rows;
  const signed = harmonics && new Int8Array(harmonics.buffer, harmonics.byteOffset, harmonics.length);
  const turn = quat.create();
  for (const [index, number] of numbers.entries()) {
    const [at, from] = [index * SWATCH_FLOATS, number * TRAIT_FLOATS];
    const sigmas = [traits[from], traits[from + 1], traits[from + 2]];
    const thinnest = sigmas.lastIndexOf(Math.min(...sigmas));
    const [least, spread] = [
      THINNEST * Math.max(...sigmas),
      OPAQUE_HALF_SIZE * Math.sqrt(opacityOf(gaussians, number)),
    ];
    values[at + FIELD.logLength] = Math.log(
      spread * Math.max(least, Math.hypot(sigmas[(thinnest + 1) % 3], pixel * BLUR)),
    );
    values[at + FIELD.logWidth] = Math.log(
      spread * Math.max(least, Math.hypot(sigmas[(thinnest + 2) % 3], pixel * BLUR)),
    );
    values.set(quat.multiply(turn, traits.subarray(from + 4, from + 8), TO_FLAT[thinnest]), at + FIELD.turn);
    for (let axis = 0; axis < 3; axis++) {
      values[at + FIELD.center + axis] = centers[number * CENTER_FLOATS + axis];
      values[at + FIELD.color + axis] = Math.max(0, Math.min(1, traits[from + 8 + axis]));
    }
    if (!rows.harmonics || !signed) continue;
    const unit = (traits[from + 11] * HARMONICS_UNIT) / 127;
    for (let byte = 3; byte < HARMONICS_BYTES; byte++) {
      const value = Math.max(-32767, Math.min(32767, signed[number * HARMONICS_BYTES + byte] * unit));
      rows.harmonics[index * HARMONICS_VALUES + harmonicAt(Math.floor(byte / 3), byte % 3)] = value;
    }
  }
  return rows;
}
