import { sigmoid4 } from '../common/exp-log';
import { clampLanes, multiplyAdd, roundedBits, zipHigh, zipLow } from '../common/lanes';
import { Columns } from '../common/splat-rows';
import { GREATEST_LOG_SIZE, LEAST_LOG_SIZE, LOG_THINNEST, SWATCH_BYTES } from './record';

const SH_C0: f32 = 0.2820948;

function gather(row0: usize, row1: usize, row2: usize, row3: usize, offset: u32): v128 {
  const two = v128.load32_lane(row1 + offset, v128.load32_zero(row0 + offset), 1);
  return v128.load32_lane(row3 + offset, v128.load32_lane(row2 + offset, two, 2), 3);
}

/** Stores lane i of the four vectors side by side, at `target + i * stride`. */
function storeTransposed(target: usize, stride: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  const lowOdd = zipLow(first, third);
  const lowEven = zipLow(second, fourth);
  const highOdd = zipHigh(first, third);
  const highEven = zipHigh(second, fourth);
  v128.store(target, zipLow(lowOdd, lowEven));
  v128.store(target + stride, zipHigh(lowOdd, lowEven));
  v128.store(target + 2 * stride, zipLow(highOdd, highEven));
  v128.store(target + 3 * stride, zipHigh(highOdd, highEven));
}

/** The low bytes of four vectors, as the bytes of each lane. */
function joinBytes(first: v128, second: v128, third: v128, fourth: v128): v128 {
  const lowByte = i32x4.splat(0xff);
  const low = v128.bitselect(first, i32x4.shl(second, 8), lowByte);
  const high = v128.bitselect(third, i32x4.shl(fourth, 8), lowByte);
  return v128.bitselect(low, i32x4.shl(high, 16), i32x4.splat(0xffff));
}

function colorByte(band0: v128): v128 {
  return roundedBits(clampLanes(multiplyAdd(band0, f32x4.splat(255 * SH_C0), f32x4.splat(127.5)), 0, 255));
}

function opacityByte(logit: v128): v128 {
  return roundedBits(f32x4.mul(sigmoid4(logit), f32x4.splat(255)));
}

function lengthSquared(w: v128, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(multiplyAdd(w, w, f32x4.mul(x, x)), multiplyAdd(y, y, f32x4.mul(z, z)));
}

/**
 * The shader rebuilds w from the other three, so their rounding errors add up in it. Each is therefore
 * rounded so as to make up for those before, which keeps axis-aligned splats within a degree too.
 */
function quaternionBytes(w: v128, x: v128, y: v128, z: v128): v128 {
  const xByte = f32x4.nearest(x);
  let drift = f32x4.mul(x, f32x4.sub(xByte, x));
  const lastTwo = multiplyAdd(w, w, f32x4.mul(z, z));
  const yByte = f32x4.nearest(f32x4.sub(y, f32x4.div(f32x4.mul(drift, y), multiplyAdd(y, y, lastTwo))));
  drift = multiplyAdd(y, f32x4.sub(yByte, y), drift);
  const zByte = f32x4.sub(z, f32x4.div(f32x4.mul(drift, z), lastTwo));
  return joinBytes(i32x4.splat(0), roundedBits(xByte), roundedBits(yByte), roundedBits(zByte));
}

/**
 * Turns the rows whose addresses are in `kept` into swatches, four at a time, so every array needs room
 * for three more. Unless `rotations` is 0 it gets each exact quaternion (w, x, y, z), of length 127.
 */
export function makeSwatches(kept: usize, count: u32, layout: usize, swatches: usize, rotations: usize): void {
  const columns = changetype<Columns>(layout);
  const end = kept + 4 * count;
  v128.store(end, v128.load32_splat(kept));
  for (; kept < end; kept += 16, swatches += 4 * SWATCH_BYTES) {
    const row0 = load<u32>(kept);
    const row1 = load<u32>(kept, 4);
    const row2 = load<u32>(kept, 8);
    const row3 = load<u32>(kept, 12);

    const red = colorByte(gather(row0, row1, row2, row3, columns.red));
    const green = colorByte(gather(row0, row1, row2, row3, columns.green));
    const blue = colorByte(gather(row0, row1, row2, row3, columns.blue));
    const color = joinBytes(red, green, blue, opacityByte(gather(row0, row1, row2, row3, columns.opacity)));
    const positionX = gather(row0, row1, row2, row3, columns.x);
    const positionY = gather(row0, row1, row2, row3, columns.y);
    const positionZ = gather(row0, row1, row2, row3, columns.z);
    storeTransposed(swatches, SWATCH_BYTES, positionX, positionY, positionZ, color);

    let w = gather(row0, row1, row2, row3, columns.rotationW);
    let x = gather(row0, row1, row2, row3, columns.rotationX);
    let y = gather(row0, row1, row2, row3, columns.rotationY);
    let z = gather(row0, row1, row2, row3, columns.rotationZ);
    // A quaternion of no length means no rotation, as it does to the trainers.
    w = v128.bitselect(f32x4.splat(1), w, f32x4.lt(lengthSquared(w, x, y, z), f32x4.splat(1e-30)));

    // Sorts the sizes in three exchanges. Each is a quarter turn about the third axis, left unnormalised.
    let size0 = gather(row0, row1, row2, row3, columns.scale0);
    let size1 = gather(row0, row1, row2, row3, columns.scale1);
    let size2 = gather(row0, row1, row2, row3, columns.scale2);
    for (let pass = 0; ; pass++) {
      let turn = f32x4.lt(size0, size1);
      let larger = f32x4.max(size0, size1);
      size1 = f32x4.min(size0, size1);
      size0 = larger;
      let oldW = w;
      const oldX = x;
      w = f32x4.sub(w, v128.and(z, turn));
      x = f32x4.add(x, v128.and(y, turn));
      y = f32x4.sub(y, v128.and(oldX, turn));
      z = f32x4.add(z, v128.and(oldW, turn));
      if (pass === 1) break;

      turn = f32x4.lt(size1, size2);
      larger = f32x4.max(size1, size2);
      size2 = f32x4.min(size1, size2);
      size1 = larger;
      oldW = w;
      const oldY = y;
      w = f32x4.sub(w, v128.and(x, turn));
      x = f32x4.add(x, v128.and(oldW, turn));
      y = f32x4.add(y, v128.and(z, turn));
      z = f32x4.sub(z, v128.and(oldY, turn));
    }

    // A half turn about any axis leaves a swatch as it is. Two of them bring the largest component to w.
    const aboutY = f32x4.gt(f32x4.max(f32x4.abs(y), f32x4.abs(z)), f32x4.max(f32x4.abs(w), f32x4.abs(x)));
    const turnedW = v128.bitselect(f32x4.neg(y), w, aboutY);
    const turnedX = v128.bitselect(f32x4.neg(z), x, aboutY);
    const turnedY = v128.bitselect(w, y, aboutY);
    const turnedZ = v128.bitselect(x, z, aboutY);
    const aboutX = f32x4.gt(f32x4.abs(turnedX), f32x4.abs(turnedW));
    w = v128.bitselect(f32x4.neg(turnedX), turnedW, aboutX);
    x = v128.bitselect(turnedW, turnedX, aboutX);
    y = v128.bitselect(turnedZ, turnedY, aboutX);
    z = v128.bitselect(f32x4.neg(turnedY), turnedZ, aboutX);

    const signed127 = v128.bitselect(w, f32x4.splat(127), i32x4.splat(i32.MIN_VALUE));
    const toSteps = f32x4.div(signed127, f32x4.sqrt(lengthSquared(w, x, y, z)));
    w = f32x4.mul(w, toSteps);
    x = f32x4.mul(x, toSteps);
    y = f32x4.mul(y, toSteps);
    z = f32x4.mul(z, toSteps);
    size0 = clampLanes(size0, LEAST_LOG_SIZE, GREATEST_LOG_SIZE);
    size1 = clampLanes(size1, LEAST_LOG_SIZE, GREATEST_LOG_SIZE);
    // Thicknesses that are all drawn alike are stored alike, which shrinks the download.
    const isFlat = f32x4.lt(size2, f32x4.add(size0, f32x4.splat(LOG_THINNEST)));
    size2 = clampLanes(v128.bitselect(f32x4.splat(LEAST_LOG_SIZE), size2, isFlat), LEAST_LOG_SIZE, GREATEST_LOG_SIZE);
    storeTransposed(swatches + 16, SWATCH_BYTES, size0, size1, size2, quaternionBytes(w, x, y, z));
    if (rotations) {
      storeTransposed(rotations, 16, w, x, y, z);
      rotations += 64;
    }
  }
}
