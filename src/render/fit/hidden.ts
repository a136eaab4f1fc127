import { quat, vec3 } from 'gl-matrix';
import { type Points, SpatialIndex } from '../../data/splat/spatial-index.ts';
import { FIELD, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';

const NEIGHBORS = 8;
/** In the half-sizes of the swatch that hides another: how far behind it the other may lie. */
const BURIED_DEPTH = 3;

function positionsOf({ values }: SwatchRows, numbers: number[]): Points {
  const rows = new Float32Array(3 * numbers.length);
  return { rows: rows.map((_, at) => values[numbers[Math.floor(at / 3)] * SWATCH_FLOATS + (at % 3)]), stride: 3 };
}

/** Those of `unseen` that lie close behind none of `seen`, and so would leave a hole for another viewer. */
export function exposedOf(rows: SwatchRows, unseen: number[], seen: number[]): number[] {
  if (seen.length === 0) return unseen;
  const { values } = rows;
  using index = new SpatialIndex(positionsOf(rows, seen));
  const wanted = Math.min(NEIGHBORS, seen.length);
  const { numbers } = index.nearest(positionsOf(rows, unseen), wanted);
  const [offset, back] = [vec3.create(), quat.create()];

  function hides(front: number, behind: number): boolean {
    const [at, from] = [front * SWATCH_FLOATS, behind * SWATCH_FLOATS];
    vec3.subtract(offset, values.subarray(from, from + 3), values.subarray(at, at + 3));
    vec3.transformQuat(offset, offset, quat.conjugate(back, values.subarray(at + FIELD.turn, at + FIELD.turn + 4)));
    const [length, width] = [Math.exp(values[at + FIELD.logLength]), Math.exp(values[at + FIELD.logWidth])];
    const depth = BURIED_DEPTH * Math.sqrt(length * width);
    return Math.hypot(offset[0] / length, offset[1] / width) < 1 && Math.abs(offset[2]) < depth;
  }
  return unseen.filter((behind, query) =>
    numbers.subarray(query * wanted, (query + 1) * wanted).every((near) => !hides(seen[near], behind)),
  );
}
