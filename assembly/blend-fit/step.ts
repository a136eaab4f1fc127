import { clampLanes, multiplyAdd } from '../common/lanes';
import { COLOR, OPACITY, plus, SCALE, SH_C0, scaled } from '../common/splat-quads';
import { Footprint, linearSlope, Slopes, toDisplay } from './records';

/** For each splat, Adam's two averages: for its colour and opacity, then for its sizes with a count of its steps. */
const MOMENT_BYTES: u32 = 64;

@unmanaged
class Stepping {
  rows: usize;
  stride: u32;
  footprints: usize;
  slopes: usize;
  moments: usize;
  colorRate: f32;
  opacityRate: f32;
  sizeRate: f32;
  /** A slope smaller than this is taken for noise, so that a splat that hardly shows hardly moves. */
  noise: f32;
  momentum: f32;
}

/** Adam's step, in units of the rate. `seen` is how full its average of squares is. */
function adam(moments: usize, slope: v128, seen: f32, noise: f32, momentum: f32): v128 {
  const mean = f32x4.add(scaled(v128.load(moments), momentum), scaled(slope, 1 - momentum));
  const square = f32x4.add(scaled(v128.load(moments, 16), 0.98), scaled(f32x4.mul(slope, slope), 0.02));
  v128.store(moments, mean);
  v128.store(moments, square, 16);
  return f32x4.div(mean, plus(f32x4.sqrt(scaled(square, 1 / seen)), noise));
}

/** Moves the colour, opacity and sizes of each splat that showed against its slopes, and clears those. */
export function step(record: usize, first: u32, count: u32): void {
  const job = changetype<Stepping>(record);
  const colorRate = job.colorRate / SH_C0;
  const rates = f32x4(colorRate, colorRate, colorRate, job.opacityRate);
  for (let index = first; index < first + count; index++) {
    const slopes = changetype<Slopes>(job.slopes + index * offsetof<Slopes>());
    if (slopes.shown === 0) continue;
    const footprint = job.footprints + index * offsetof<Footprint>();
    const splat = changetype<Footprint>(footprint);
    const row = job.rows + index * job.stride;
    const moments = job.moments + index * MOMENT_BYTES;
    const seen: f32 = 0.98 * load<f32>(moments, 44) + 0.02;

    const linear = v128.load(footprint, offsetof<Footprint>('red'));
    const byColor = f32x4.mul(v128.load(changetype<usize>(slopes)), linearSlope(linear, toDisplay(linear)));
    const byLook = f32x4.replace_lane(byColor, 3, slopes.alpha * (1 - splat.opacity));
    const look = f32x4.sub(
      v128.load(row, COLOR),
      f32x4.mul(rates, adam(moments, byLook, seen, job.noise, job.momentum)),
    );
    v128.store(row, clampLanes(look, -0.75 / SH_C0, 1.24 / SH_C0), COLOR);
    store<f32>(row, min<f32>(f32x4.extract_lane(look, 3), 6), OPACITY);

    // A longer axis lowers the quadratic form by twice the square of the offset's part along it.
    const axisX = v128.load(footprint, offsetof<Footprint>('axisX0'));
    const axisY = v128.load(footprint, offsetof<Footprint>('axisY0'));
    const u = f32x4.add(scaled(axisX, splat.xx), scaled(axisY, splat.xy));
    const v = f32x4.add(scaled(axisX, splat.xy), scaled(axisY, splat.yy));
    const bySize = multiplyAdd(
      u,
      f32x4.add(scaled(u, slopes.xx), scaled(v, 2 * slopes.xy)),
      scaled(f32x4.mul(v, v), slopes.yy),
    );
    const change = scaled(
      adam(moments + 32, f32x4.replace_lane(bySize, 3, 0), seen, job.noise, job.momentum),
      job.sizeRate,
    );
    v128.store(row, f32x4.sub(v128.load(row, SCALE), f32x4.replace_lane(change, 3, 0)), SCALE);
    store<f32>(moments, seen, 44);
    memory.fill(changetype<usize>(slopes), 0, offsetof<Slopes>());
  }
}
