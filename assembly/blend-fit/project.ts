import { exp4, log4, sigmoid4 } from '../common/exp-log';
import { clampLanes, multiplyAdd } from '../common/lanes';
import {
  along,
  COLOR,
  column,
  OPACITY,
  plus,
  ROTATION,
  SCALE,
  SH_C0,
  scaled,
  storeColumn,
} from '../common/splat-quads';
import { BOX_BYTES, Footprint, toLinear, View } from './records';

const FOOTPRINT = <u32>offsetof<Footprint>();
const basis = memory.data(15 * 16, 16);
const axes = memory.data(9 * 16, 16);

function times(first: v128, second: v128): v128 {
  return f32x4.mul(first, second);
}

function fillBasis(x: v128, y: v128, z: v128): void {
  const xx = times(x, x);
  const yy = times(y, y);
  const zz = times(z, z);
  const tilt = plus(scaled(zz, 5), -1);
  v128.store(basis, scaled(y, -0.4886025));
  v128.store(basis, scaled(z, 0.4886025), 16);
  v128.store(basis, scaled(x, -0.4886025), 32);
  v128.store(basis, scaled(times(x, y), 1.0925484), 48);
  v128.store(basis, scaled(times(y, z), -1.0925484), 64);
  v128.store(basis, scaled(plus(scaled(zz, 3), -1), 0.3153916), 80);
  v128.store(basis, scaled(times(x, z), -1.0925484), 96);
  v128.store(basis, scaled(f32x4.sub(xx, yy), 0.5462742), 112);
  v128.store(basis, scaled(times(y, f32x4.sub(scaled(xx, 3), yy)), -0.5900436), 128);
  v128.store(basis, scaled(times(times(x, y), z), 2.8906114), 144);
  v128.store(basis, scaled(times(y, tilt), -0.4570458), 160);
  v128.store(basis, scaled(times(z, plus(tilt, -2)), 0.3731763), 176);
  v128.store(basis, scaled(times(x, tilt), -0.4570458), 192);
  v128.store(basis, scaled(times(z, f32x4.sub(xx, yy)), 1.4453057), 208);
  v128.store(basis, scaled(times(x, f32x4.sub(xx, scaled(yy, 3))), -0.5900436), 224);
}

/** Writes the rows' three unit axes to `axes`. */
function fillAxes(row: usize, stride: u32): void {
  const w = column(row + ROTATION, stride);
  const x = column(row + ROTATION + 4, stride);
  const y = column(row + ROTATION + 8, stride);
  const z = column(row + ROTATION + 12, stride);
  const squared = multiplyAdd(w, w, multiplyAdd(x, x, multiplyAdd(y, y, times(z, z))));
  const two = f32x4.div(f32x4.splat(2), f32x4.max(squared, f32x4.splat(1e-30)));
  const one = f32x4.splat(1);
  v128.store(axes, f32x4.sub(one, times(two, multiplyAdd(y, y, times(z, z)))));
  v128.store(axes, times(two, multiplyAdd(x, y, times(w, z))), 16);
  v128.store(axes, times(two, f32x4.sub(times(x, z), times(w, y))), 32);
  v128.store(axes, times(two, f32x4.sub(times(x, y), times(w, z))), 48);
  v128.store(axes, f32x4.sub(one, times(two, multiplyAdd(x, x, times(z, z)))), 64);
  v128.store(axes, times(two, multiplyAdd(y, z, times(w, x))), 80);
  v128.store(axes, times(two, multiplyAdd(x, z, times(w, y))), 96);
  v128.store(axes, times(two, f32x4.sub(times(y, z), times(w, x))), 112);
  v128.store(axes, f32x4.sub(one, times(two, multiplyAdd(x, x, times(y, y)))), 128);
}

/** The first pixel and the one past the last, in the low and high half of each lane. */
function span(middle: v128, half: v128, side: f32): v128 {
  const first = i32x4.trunc_sat_f32x4_s(clampLanes(plus(f32x4.sub(middle, half), 0.5), 0, side));
  const end = i32x4.trunc_sat_f32x4_s(clampLanes(plus(f32x4.add(middle, half), 0.5), 0, side));
  return v128.and(v128.or(first, i32x4.shl(end, 16)), i32x4.lt_s(first, end));
}

/** Plain rows, and how they are drawn. There is room for whole groups of four. */
@unmanaged
class Splats {
  rows: usize;
  stride: u32;
  /** Harmonics a channel that are used. */
  coefficients: u32;
  antialiased: u32;
  /** Colours are made linear, as the shader makes them. */
  isLinear: u32;
  footprints: usize;
  boxes: usize;
  /** Square pixels that are added to each footprint. */
  widening: f32;
}

function shade(splats: Splats, row: usize, target: usize, x: v128, y: v128, z: v128): void {
  const stride = splats.stride;
  const coefficients = splats.coefficients;
  if (coefficients > 0) {
    const inverse = f32x4.div(f32x4.splat(1), f32x4.sqrt(multiplyAdd(x, x, multiplyAdd(y, y, times(z, z)))));
    fillBasis(times(x, inverse), times(y, inverse), times(z, inverse));
  }
  for (let channel: u32 = 0; channel < 3; channel++) {
    let color = plus(scaled(column(row + COLOR + 4 * channel, stride), SH_C0), 0.5);
    const first = row + OPACITY + 4 + 4 * channel * coefficients;
    for (let term: u32 = 0; term < coefficients; term++) {
      color = multiplyAdd(column(first + 4 * term, stride), v128.load(basis + 16 * term), color);
    }
    color = f32x4.max(color, f32x4.splat(0));
    storeColumn(
      target + offsetof<Footprint>('red') + 4 * channel,
      FOOTPRINT,
      splats.isLinear ? toLinear(color) : color,
    );
  }
}

/** Finds the footprints and boxes of `count` rows from `first`, a multiple of four. */
export function project(record: usize, camera: usize, first: u32, count: u32): void {
  const splats = changetype<Splats>(record);
  const view = changetype<View>(camera);
  const stride = splats.stride;
  const right = camera + offsetof<View>('rightX');
  const down = camera + offsetof<View>('downX');
  const forward = camera + offsetof<View>('forwardX');
  const steepest = view.steepest;
  const widening = splats.widening;
  for (let index = first; index < first + count; index += 4) {
    const row = splats.rows + index * stride;
    const target = splats.footprints + index * FOOTPRINT;
    const box = splats.boxes + index * BOX_BYTES;
    v128.store(box, i32x4.splat(0));
    v128.store(box, i32x4.splat(0), 16);
    const x = plus(column(row, stride), -view.eyeX);
    const y = plus(column(row + 4, stride), -view.eyeY);
    const z = plus(column(row + 8, stride), -view.eyeZ);
    const depth = along(forward, x, y, z);
    const isAhead = f32x4.gt(depth, f32x4.splat(view.near));
    if (!v128.any_true(isAhead)) continue;

    const inverse = f32x4.div(f32x4.splat(1), f32x4.max(depth, f32x4.splat(view.near)));
    const slopeX = times(along(right, x, y, z), inverse);
    const slopeY = times(along(down, x, y, z), inverse);
    fillAxes(row, stride);
    let xx = f32x4.splat(0);
    let xy = xx;
    let yy = xx;
    for (let axis: u32 = 0; axis < 3; axis++) {
      const unitX = v128.load(axes + 48 * axis);
      const unitY = v128.load(axes + 48 * axis, 16);
      const unitZ = v128.load(axes + 48 * axis, 32);
      const size = times(exp4(column(row + SCALE + 4 * axis, stride)), scaled(inverse, view.focal));
      const away = along(forward, unitX, unitY, unitZ);
      const u = times(
        f32x4.sub(along(right, unitX, unitY, unitZ), times(clampLanes(slopeX, -steepest, steepest), away)),
        size,
      );
      const v = times(
        f32x4.sub(along(down, unitX, unitY, unitZ), times(clampLanes(slopeY, -steepest, steepest), away)),
        size,
      );
      storeColumn(target + offsetof<Footprint>('axisX0') + 4 * axis, FOOTPRINT, u);
      storeColumn(target + offsetof<Footprint>('axisY0') + 4 * axis, FOOTPRINT, v);
      xx = multiplyAdd(u, u, xx);
      xy = multiplyAdd(u, v, xy);
      yy = multiplyAdd(v, v, yy);
    }
    const sharp = f32x4.max(f32x4.sub(times(xx, yy), times(xy, xy)), f32x4.splat(0));
    const determinant = f32x4.add(sharp, scaled(plus(f32x4.add(xx, yy), widening), widening));
    xx = plus(xx, widening);
    yy = plus(yy, widening);
    let opacity = sigmoid4(column(row + OPACITY, stride));
    if (splats.antialiased) opacity = times(opacity, f32x4.sqrt(f32x4.div(sharp, determinant)));
    const reach = clampLanes(scaled(log4(scaled(opacity, 255)), 2), 0, 9);
    const middleX = plus(scaled(slopeX, view.focal), view.middleX);
    const middleY = plus(scaled(slopeY, view.focal), view.middleY);
    const spanX = span(middleX, f32x4.sqrt(times(reach, xx)), view.side);
    const spanY = span(middleY, f32x4.sqrt(times(reach, yy)), view.side);
    const isTame = v128.and(isAhead, f32x4.lt(determinant, f32x4.splat(1e30)));
    const isSeen = v128.and(isTame, v128.and(i32x4.ne(spanX, i32x4.splat(0)), i32x4.ne(spanY, i32x4.splat(0))));
    if (!v128.any_true(isSeen)) continue;

    storeColumn(box, BOX_BYTES, v128.and(spanX, isSeen));
    storeColumn(box + 4, BOX_BYTES, spanY);
    storeColumn(target + offsetof<Footprint>('x'), FOOTPRINT, middleX);
    storeColumn(target + offsetof<Footprint>('y'), FOOTPRINT, middleY);
    storeColumn(target + offsetof<Footprint>('xx'), FOOTPRINT, f32x4.div(yy, determinant));
    storeColumn(target + offsetof<Footprint>('xy'), FOOTPRINT, f32x4.div(f32x4.neg(xy), determinant));
    storeColumn(target + offsetof<Footprint>('yy'), FOOTPRINT, f32x4.div(xx, determinant));
    storeColumn(target + offsetof<Footprint>('opacity'), FOOTPRINT, opacity);
    storeColumn(target + offsetof<Footprint>('reach'), FOOTPRINT, reach);
    storeColumn(target + offsetof<Footprint>('depth'), FOOTPRINT, depth);
    shade(splats, row, target, x, y, z);
  }
}
