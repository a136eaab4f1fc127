// BC7 stores a block's texels as steps along a line between two colours. This fits that line.

/** Sixteen texels of four floats, from 0 to 255. */
export const TEXELS = memory.data(256, 16);

/** A fitted line: its two ends, a step for each texel, and its squared error. */
export const FIRST = 0;
export const SECOND = 16;
export const STEPS = 32;
const ERROR = 48;
export const LINE_BYTES = 64;

/** How the ends are stored: 7 bits and a shared last one, the same with that bit set, 7 bits, or 8. */
export enum Ends {
  SharedBit,
  Odd,
  Seven,
  Eight,
}

const TRIAL = memory.data(LINE_BYTES, 16);
const REFINEMENTS = 2;

function texel(index: i32, mask: v128): v128 {
  return v128.and(v128.load(TEXELS + index * 16), mask);
}

/** The sum of the products, in every lane. */
function dot4(first: v128, second: v128): v128 {
  const products = f32x4.mul(first, second);
  const pairs = f32x4.add(products, v128.shuffle<f32>(products, products, 1, 0, 3, 2));
  return f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

function squared(vector: v128): f32 {
  return f32x4.extract_lane(dot4(vector, vector), 0);
}

function within(vector: v128, most: f32): v128 {
  return f32x4.pmin(f32x4.pmax(f32x4.splat(0), vector), f32x4.splat(most));
}

function withLastBit(color: v128, bit: f32): v128 {
  const halves = within(f32x4.nearest(f32x4.mul(f32x4.sub(color, f32x4.splat(bit)), f32x4.splat(0.5))), 127);
  return f32x4.add(f32x4.add(halves, halves), f32x4.splat(bit));
}

/** The nearest colour that a decoder can give for an end. */
function stored(color: v128, ends: Ends): v128 {
  if (ends === Ends.Eight) return within(f32x4.nearest(color), 255);
  if (ends === Ends.Seven) {
    const bits = within(f32x4.nearest(f32x4.mul(color, f32x4.splat(127.0 / 255))), 127);
    return f32x4.add(f32x4.add(bits, bits), f32x4.floor(f32x4.mul(bits, f32x4.splat(1.0 / 64))));
  }
  const odd = withLastBit(color, 1);
  if (ends === Ends.Odd) return odd;
  const even = withLastBit(color, 0);
  return squared(f32x4.sub(even, color)) <= squared(f32x4.sub(odd, color)) ? even : odd;
}

/** The format's weights are sixty-fourths. */
function shareOf(step: f32, lastStep: f32): f32 {
  return nearest<f32>((step * 64) / lastStep) / 64;
}

/** Gives each texel its nearest step between these ends. */
function project(line: usize, first: v128, second: v128, mask: v128, lastStep: f32): void {
  const span = f32x4.sub(second, first);
  const perStep = lastStep / max<f32>(squared(span), 1e-6);
  let errors = f32x4.splat(0);
  for (let index = 0; index < 16; index++) {
    const offset = f32x4.sub(texel(index, mask), first);
    const step = min<f32>(max<f32>(nearest<f32>(f32x4.extract_lane(dot4(offset, span), 0) * perStep), 0), lastStep);
    const miss = f32x4.sub(offset, f32x4.mul(span, f32x4.splat(shareOf(step, lastStep))));
    errors = f32x4.add(errors, f32x4.mul(miss, miss));
    store<u8>(line + STEPS + index, <u8>step);
  }
  v128.store(line + FIRST, first);
  v128.store(line + SECOND, second);
  store<f32>(line + ERROR, f32x4.extract_lane(dot4(errors, f32x4.splat(1)), 0));
}

/** The direction in which the texels vary most, by power iteration from the farthest one. */
function mainAxis(mean: v128, mask: v128): v128 {
  let axis = f32x4.splat(0);
  for (let index = 0; index < 16; index++) {
    const offset = f32x4.sub(texel(index, mask), mean);
    if (squared(offset) > squared(axis)) axis = offset;
  }
  for (let round = 0; round < 2; round++) {
    let sum = f32x4.splat(0);
    for (let index = 0; index < 16; index++) {
      const offset = f32x4.sub(texel(index, mask), mean);
      sum = f32x4.add(sum, f32x4.mul(offset, dot4(offset, axis)));
    }
    axis = f32x4.div(sum, f32x4.splat(max<f32>(sqrt<f32>(squared(sum)), 1e-6)));
  }
  return axis;
}

/** Moves the ends to where least squares puts them for the line's steps. False if that is no better. */
function refine(line: usize, mask: v128, lastStep: f32, ends: Ends): bool {
  let shares: f32 = 0;
  let squares: f32 = 0;
  let sum = f32x4.splat(0);
  let weighted = f32x4.splat(0);
  for (let index = 0; index < 16; index++) {
    const share = shareOf(load<u8>(line + STEPS + index), lastStep);
    shares += share;
    squares += share * share;
    sum = f32x4.add(sum, texel(index, mask));
    weighted = f32x4.add(weighted, f32x4.mul(texel(index, mask), f32x4.splat(share)));
  }
  const variance = squares * 16 - shares * shares;
  if (variance < 1e-3) return false;
  const span = f32x4.div(
    f32x4.sub(f32x4.mul(weighted, f32x4.splat(16)), f32x4.mul(sum, f32x4.splat(shares))),
    f32x4.splat(variance),
  );
  const first = f32x4.mul(f32x4.sub(sum, f32x4.mul(span, f32x4.splat(shares))), f32x4.splat(1.0 / 16));
  project(TRIAL, stored(first, ends), stored(f32x4.add(first, span), ends), mask, lastStep);
  if (load<f32>(TRIAL + ERROR) >= load<f32>(line + ERROR)) return false;
  for (let at = 0; at < LINE_BYTES; at += 16) v128.store(line + at, v128.load(TRIAL + at));
  return true;
}

/** The format has no top bit for the first texel's step, so the line runs from that texel's nearer end. */
function anchor(line: usize, lastStep: i32): void {
  if (<i32>load<u8>(line + STEPS) * 2 <= lastStep) return;
  const first = v128.load(line + FIRST);
  v128.store(line + FIRST, v128.load(line + SECOND));
  v128.store(line + SECOND, first);
  v128.store(line + STEPS, i8x16.sub(i8x16.splat(<i8>lastStep), v128.load(line + STEPS)));
}

/** Fits the channels in `mask`, and returns the squared error. Errors up to `goodEnough` are not refined. */
export function fitLine(line: usize, mask: v128, lastStep: f32, ends: Ends, goodEnough: f32): f32 {
  let sum = f32x4.splat(0);
  for (let index = 0; index < 16; index++) sum = f32x4.add(sum, texel(index, mask));
  const mean = f32x4.mul(sum, f32x4.splat(1.0 / 16));
  const axis = mainAxis(mean, mask);
  let least = f32x4.splat(0);
  let most = f32x4.splat(0);
  for (let index = 0; index < 16; index++) {
    const along = dot4(f32x4.sub(texel(index, mask), mean), axis);
    least = f32x4.pmin(least, along);
    most = f32x4.pmax(most, along);
  }
  const first = stored(f32x4.add(mean, f32x4.mul(axis, least)), ends);
  project(line, first, stored(f32x4.add(mean, f32x4.mul(axis, most)), ends), mask, lastStep);
  for (let round = 0; round < REFINEMENTS && load<f32>(line + ERROR) > goodEnough; round++) {
    if (!refine(line, mask, lastStep, ends)) break;
  }
  anchor(line, <i32>lastStep);
  return load<f32>(line + ERROR);
}
