// Two of BC7's modes: 6, one line of 16 steps through all four channels, and 5, where one channel has a line of its own.

import { Ends, FIRST, fitLine, LINE_BYTES, SECOND, STEPS, TEXELS } from './line';

const MAIN = memory.data(LINE_BYTES, 16);
const APART = memory.data(LINE_BYTES, 16);
/** A squared error of 4 for each texel, over its channels: about 47 dB. */
const GOOD_ENOUGH: f32 = 64;

let low: u64 = 0;
let high: u64 = 0;
let written = 0;

function put(value: u32, bits: i32): void {
  if (written < 64) low |= (<u64>value) << written;
  if (written >= 64) high |= (<u64>value) << (written - 64);
  else if (written + bits > 64) high |= <u64>value >> (64 - written);
  written += bits;
}

function begin(mode: i32): void {
  low = high = 0;
  written = 0;
  put(1 << mode, mode + 1);
}

function endOf(line: usize, end: i32, channel: i32): u32 {
  return <u32>load<f32>(line + end + channel * 4);
}

function putEnds(line: usize, channel: i32, bits: i32): void {
  put(endOf(line, FIRST, channel) >> (8 - bits), bits);
  put(endOf(line, SECOND, channel) >> (8 - bits), bits);
}

function putSteps(line: usize, bits: i32): void {
  for (let index = 0; index < 16; index++) put(load<u8>(line + STEPS + index), index === 0 ? bits - 1 : bits);
}

function packMode6(): void {
  begin(6);
  for (let channel = 0; channel < 4; channel++) putEnds(MAIN, channel, 7);
  put(endOf(MAIN, FIRST, 0) & 1, 1);
  put(endOf(MAIN, SECOND, 0) & 1, 1);
  putSteps(MAIN, 4);
}

/** The channel that stands apart changes places with alpha. */
function packMode5(apart: i32): void {
  begin(5);
  put((apart + 1) & 3, 2);
  for (let channel = 0; channel < 3; channel++) putEnds(MAIN, channel === apart ? 3 : channel, 7);
  putEnds(APART, apart, 8);
  putSteps(MAIN, 2);
  putSteps(APART, 2);
}

/** Returns whether every texel is opaque. */
function loadTexels(corner: usize, rowBytes: i32): bool {
  let common = i32x4.splat(-1);
  for (let row = 0; row < 4; row++) {
    const start = corner + row * rowBytes;
    common = v128.and(common, v128.load(start));
    for (let column = 0; column < 4; column++) {
      const channels = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(start + column * 4)));
      v128.store(TEXELS + row * 64 + column * 16, f32x4.convert_i32x4_s(channels));
    }
  }
  return i32x4.all_true(i32x4.eq(i32x4.shr_u(common, 24), i32x4.splat(255)));
}

/** Compresses four rows of RGBA, `width` texels long, to 16 bytes for each block of four by four. */
export function encodeBlockRow(rows: usize, width: i32, blocks: usize): void {
  for (let left = 0; left < width; left += 4) {
    // Only an odd end can have an alpha of 255.
    const isOpaque = loadTexels(rows + left * 4, width * 4);
    let least = fitLine(MAIN, i32x4.splat(-1), 15, isOpaque ? Ends.Odd : Ends.SharedBit, GOOD_ENOUGH);
    packMode6();
    for (let apart = isOpaque ? 2 : 3; apart >= 0 && least > GOOD_ENOUGH * 4; apart--) {
      const lane = i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(apart));
      let error = fitLine(MAIN, v128.not(lane), 3, Ends.Seven, GOOD_ENOUGH);
      if (error >= least) continue;
      error += fitLine(APART, lane, 3, Ends.Eight, GOOD_ENOUGH);
      if (error >= least) continue;
      least = error;
      packMode5(apart);
    }
    store<u64>(blocks + left * 4, low);
    store<u64>(blocks + left * 4, high, 8);
  }
}
