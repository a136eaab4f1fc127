import { HALF_SIZE } from '../../data/splat/packed-part.ts';
import { coefficientCount, plainLayout, SH_C0 } from '../../data/splat/source.ts';
import {
  FIELD,
  HARMONICS_UNIT,
  HARMONICS_VALUES,
  harmonicAt,
  SWATCH_FLOATS,
  type SwatchRows,
} from '../../render/fit/swatch-rows.ts';

const OPAQUE_LOGIT = 20;
const LOG_HALF_SIZE = Math.log(HALF_SIZE);
/** Far thinner than the shader draws. */
const LOG_FLATNESS = -8;

/** Fills plain rows with flat, opaque splats that pack into exactly these swatches. */
export function writeAsSplats({ count, values, harmonics }: SwatchRows, shDegree: number, rows: Float32Array): void {
  const layout = plainLayout(shDegree);
  const coefficients = coefficientCount(shDegree);
  const places = layout.harmonics.map((_, at) => harmonicAt((at % coefficients) + 1, Math.floor(at / coefficients)));
  for (let index = 0; index < count; index++) {
    const [row, at] = [index * layout.stride, index * SWATCH_FLOATS];
    for (let axis = 0; axis < 3; axis++) {
      rows[row + layout.position[axis]] = values[at + FIELD.center + axis];
      rows[row + layout.color[axis]] = (values[at + FIELD.color + axis] - 0.5) / SH_C0;
    }
    for (let part = 0; part < 4; part++) rows[row + layout.rotation[(part + 1) % 4]] = values[at + FIELD.turn + part];
    rows[row + layout.scale[0]] = values[at + FIELD.logLength] - LOG_HALF_SIZE;
    rows[row + layout.scale[1]] = values[at + FIELD.logWidth] - LOG_HALF_SIZE;
    rows[row + layout.scale[2]] = rows[row + layout.scale[0]] + LOG_FLATNESS;
    rows[row + layout.opacity] = OPAQUE_LOGIT;
    for (let column = 0; harmonics && column < places.length; column++) {
      rows[row + layout.harmonics[column]] = harmonics[index * HARMONICS_VALUES + places[column]] / HARMONICS_UNIT;
    }
  }
}
