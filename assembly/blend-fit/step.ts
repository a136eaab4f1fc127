import { exp4 } from '../common/exp-log';
import { clampLanes, multiplyAdd } from '../common/lanes';
import { COLOR, OPACITY, plus, ROTATION, SCALE, SH_C0, scaled } from '../common/splat-quads';
import { cross, dot } from '../common/vectors';
import { Footprint, linearSlope, Slopes, toDisplay } from './records';

/**
 * For each splat, a vector of mean squared slopes for each of: its colour and opacity, its sizes, its place and its
 * turn. The last lane says how full those means are.
 */
const MOMENT_BYTES: u32 = 64;
/** The usual step of each value. Opacity is a logit, a size a logarithm, and a place in standard deviations. */
const COLOR_RATE: f32 = 0.009;
const OPACITY_RATE: f32 = 0.12;
const SIZE_RATE: f32 = 0.03;
const PLACE_RATE: f32 = 0.03;
const TURN_RATE: f32 = 0.05;
/** A smaller slope is taken for noise, so that a splat that hardly shows hardly moves. */
const NOISE: f32 = 0.006;
const KEPT: f32 = 0.98;
/** The colours that can be stored. */
const DARKEST: f32 = -0.32;
const BRIGHTEST: f32 = 2.23;

@unmanaged
class Stepping {
  rows: usize;
  stride: u32;
  footprints: usize;
  slopes: usize;
  moments: usize;
}

/** The slope against its usual size, as in RMSProp. */
function evened(moments: usize, slope: v128, fullness: f32): v128 {
  const square = f32x4.add(scaled(v128.load(moments), KEPT), scaled(f32x4.mul(slope, slope), 1 - KEPT));
  v128.store(moments, square);
  return f32x4.div(slope, plus(f32x4.sqrt(scaled(square, 1 / fullness)), NOISE));
}

function threeOf(vector: v128): v128 {
  return f32x4.replace_lane(vector, 3, 0);
}

/** Lanes 1, 2 and 0. */
function nextOf(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

/** Moves a splat along its own axes, and turns it about them by these small angles. */
function move(row: usize, shift: v128, angles: v128): void {
  const stored = v128.load(row, ROTATION);
  const squared = dot(stored, stored) + load<f32>(row, ROTATION + 12) * load<f32>(row, ROTATION + 12);
  const turn = scaled(stored, 1 / sqrt(max<f32>(squared, 1e-30)));
  const w = f32x4.extract_lane(turn, 0);
  const axis = threeOf(v128.shuffle<f32>(turn, turn, 1, 2, 3, 0));
  const turned = f32x4.add(shift, scaled(cross(axis, f32x4.add(cross(axis, shift), scaled(shift, w))), 2));
  v128.store(row, f32x4.add(v128.load(row), threeOf(turned)));
  const half = scaled(angles, 0.5);
  const next = f32x4.replace_lane(
    f32x4.add(axis, f32x4.add(scaled(half, w), cross(axis, half))),
    3,
    w - dot(axis, half),
  );
  v128.store(row, v128.shuffle<f32>(next, next, 3, 0, 1, 2), ROTATION);
}

function stepShape(pace: f32, footprint: usize, slopes: Slopes, row: usize, moments: usize, fullness: f32): void {
  const splat = changetype<Footprint>(footprint);
  // Each axis through the inverse covariance: its dot with an offset is the offset's part along that axis.
  const axisX = threeOf(v128.load(footprint, offsetof<Footprint>('axisX0')));
  const axisY = threeOf(v128.load(footprint, offsetof<Footprint>('axisY0')));
  const u = f32x4.add(scaled(axisX, splat.xx), scaled(axisY, splat.xy));
  const v = f32x4.add(scaled(axisX, splat.xy), scaled(axisY, splat.yy));
  const weightedU = f32x4.add(scaled(u, slopes.xx), scaled(v, slopes.xy));
  const weightedV = f32x4.add(scaled(u, slopes.xy), scaled(v, slopes.yy));
  const bySize = multiplyAdd(u, weightedU, f32x4.mul(v, weightedV));
  const byPlace = f32x4.add(scaled(u, slopes.x), scaled(v, slopes.y));
  // Lane k turns axis k toward the next, by an angle that is the smaller the more their lengths differ.
  const logSizes = v128.load(row, SCALE);
  const sizes = threeOf(exp4(clampLanes(logSizes, -20, 20)));
  const squares = f32x4.mul(sizes, sizes);
  const sums = plus(f32x4.add(squares, nextOf(squares)), 1e-30);
  const shears = multiplyAdd(nextOf(u), weightedU, f32x4.mul(nextOf(v), weightedV));
  const byTurn = f32x4.mul(shears, f32x4.div(f32x4.sub(squares, nextOf(squares)), sums));
  const turnUnits = f32x4.div(f32x4.mul(sizes, nextOf(sizes)), sums);

  v128.store(row, f32x4.sub(logSizes, scaled(evened(moments + 16, bySize, fullness), pace * SIZE_RATE)), SCALE);
  const shift = f32x4.mul(scaled(sizes, -pace * PLACE_RATE), evened(moments + 32, byPlace, fullness));
  const angles = f32x4.mul(scaled(turnUnits, -pace * TURN_RATE), evened(moments + 48, byTurn, fullness));
  move(row, shift, nextOf(angles));
}

/** Moves each splat that showed against its slopes, and clears those. */
export function step(record: usize, first: u32, count: u32, pace: f32): void {
  const job = changetype<Stepping>(record);
  const colorRate: f32 = (pace * COLOR_RATE) / SH_C0;
  const rates = f32x4(colorRate, colorRate, colorRate, pace * OPACITY_RATE);
  for (let index = first; index < first + count; index++) {
    const slopes = changetype<Slopes>(job.slopes + index * offsetof<Slopes>());
    if (slopes.shown === 0) continue;
    const footprint = job.footprints + index * offsetof<Footprint>();
    const row = job.rows + index * job.stride;
    const moments = job.moments + index * MOMENT_BYTES;
    const fullness: f32 = KEPT * load<f32>(moments, 60) + (1 - KEPT);

    const linear = v128.load(footprint, offsetof<Footprint>('red'));
    const byColor = f32x4.mul(v128.load(changetype<usize>(slopes)), linearSlope(linear, toDisplay(linear)));
    const byLook = f32x4.replace_lane(byColor, 3, slopes.alpha * (1 - changetype<Footprint>(footprint).opacity));
    const look = f32x4.sub(v128.load(row, COLOR), f32x4.mul(rates, evened(moments, byLook, fullness)));
    v128.store(row, clampLanes(look, (DARKEST - 0.5) / SH_C0, (BRIGHTEST - 0.5) / SH_C0), COLOR);
    store<f32>(row, min<f32>(f32x4.extract_lane(look, 3), 6), OPACITY);
    stepShape(pace, footprint, slopes, row, moments, fullness);
    store<f32>(moments, fullness, 60);
    memory.fill(changetype<usize>(slopes), 0, offsetof<Slopes>());
  }
}
