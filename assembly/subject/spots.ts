import { exp4, log4, sigmoid4 } from '../common/exp-log';
import { gatherColumns, SH_C0, unitQuaternion } from '../common/rows';
import { Columns } from '../common/splat-rows';
import { dot } from '../common/vectors';

/** What judging a capture's shape needs of a splat. The host has the same list. */
@unmanaged
export class Spot {
  x: f32;
  y: f32;
  z: f32;
  /** The largest standard deviation. */
  size: f32;
  /** How much it hides, seen along each axis. */
  coverX: f32;
  coverY: f32;
  coverZ: f32;
  opacity: f32;
  /** The thinnest axis, as long as the splat is flat: 0 for a ball, and 1 for a disc. */
  normalX: f32;
  normalY: f32;
  normalZ: f32;
  brightness: f32;
  /** How far down the cameras looked at it, or 0. */
  gaze: f32;
  /** The logarithm of its mean size across its broadest side. */
  grain: f32;
}

export const SPOT_BYTES: usize = 64;

export function sumOfLanes(values: v128): f32 {
  return dot(values, f32x4.splat(1)) + f32x4.extract_lane(values, 3);
}

/**
 * Training changes harmonics only as the cameras saw them, so they are strongest in the cameras' directions.
 * `rays` holds y and then each harmonic for eight directions, each of which stands for its opposite too.
 */
function gazeOf(row: usize, columns: Columns, rays: usize): f32 {
  const coefficients = columns.harmonicsCount / 3;
  const offsets = changetype<usize>(columns) + offsetof<Columns>();
  let gaze: f32 = 0;
  let strength: f32 = 1e-12;
  for (const end = rays + 32; rays < end && coefficients > 3; rays += 16) {
    let even = f32x4.splat(0);
    let odd = f32x4.splat(0);
    for (let index: u32 = 0; index < coefficients; index++) {
      const green = load<f32>(row + load<u32>(offsets + ((coefficients + index) << 2)));
      const term = f32x4.mul(f32x4.splat(green), v128.load(rays + (index << 5), 32));
      if (index >= 3 && index < 8) even = f32x4.add(even, term);
      else odd = f32x4.add(odd, term);
    }
    gaze += sumOfLanes(f32x4.mul(f32x4.mul(even, odd), v128.load(rays)));
    strength += sumOfLanes(f32x4.add(f32x4.mul(even, even), f32x4.mul(odd, odd)));
  }
  return (2 * gaze) / strength;
}

function squared(values: v128, factor: f32): v128 {
  const scaled = f32x4.mul(values, f32x4.splat(factor));
  return f32x4.mul(scaled, scaled);
}

/** Writes a spot for each listed row. Each stands for `every` splats. */
export function describeRows(addresses: usize, count: u32, layout: usize, rays: usize, every: f32, spots: usize): void {
  const columns = changetype<Columns>(layout);
  for (const end = addresses + (count << 2); addresses < end; addresses += 4, spots += SPOT_BYTES) {
    const row = <usize>load<u32>(addresses);
    const spot = changetype<Spot>(spots);
    const logs = gatherColumns(row, layout + offsetof<Columns>('scale0'));
    const sizes = exp4(f32x4.pmin(f32x4.pmax(logs, f32x4.splat(-20)), f32x4.splat(20)));
    const a = f32x4.extract_lane(sizes, 0);
    const b = f32x4.extract_lane(sizes, 1);
    const c = f32x4.extract_lane(sizes, 2);
    const turn = unitQuaternion(gatherColumns(row, layout + offsetof<Columns>('rotationW')));
    const w = f32x4.extract_lane(turn, 0);
    const x = f32x4.extract_lane(turn, 1);
    const y = f32x4.extract_lane(turn, 2);
    const z = f32x4.extract_lane(turn, 3);
    const first = f32x4(1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y), 0);
    const second = f32x4(2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x), 0);
    const third = f32x4(2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y), 0);
    const largest = max(max(a, b), c);
    const least = min(min(a, b), c);
    const middle = max(min(a, b), min(max(a, b), c));
    const opacity = f32x4.extract_lane(sigmoid4(v128.load32_splat(row + columns.opacity)), 0);
    const areas = f32x4.sqrt(
      f32x4.add(f32x4.add(squared(first, b * c), squared(second, a * c)), squared(third, a * b)),
    );
    const color = dot(gatherColumns(row, layout + offsetof<Columns>('red')), f32x4.splat(SH_C0 / 3));

    v128.store(spots, gatherColumns(row, layout + offsetof<Columns>('x')));
    v128.store(spots, f32x4.mul(areas, f32x4.splat(2 * Mathf.PI * opacity * every)), 16);
    v128.store(
      spots,
      f32x4.mul(least === a ? first : least === b ? second : third, f32x4.splat(1 - least / middle)),
      32,
    );
    spot.gaze = gazeOf(row, columns, rays);
    spot.size = largest;
    spot.opacity = opacity;
    spot.brightness = max<f32>(0, min<f32>(0.5 + color, 1));
    spot.grain = f32x4.extract_lane(log4(f32x4.splat(largest * middle)), 0) / 2;
  }
}
