// Blends a tile's splats from front to back, and takes the error back to them.

import { multiplyAdd } from '../common/lanes';
import { plus, scaled } from '../common/splat-quads';
import { BOX_BYTES, Footprint, linearSlope, Slopes, TILE, toDisplay, toLinear } from './records';

/** Four pixels of a row hold red, green, blue and how clear they still are, a vector each. */
const GROUP_BYTES: u32 = 64;
const TILE_BYTES: u32 = (TILE * TILE * GROUP_BYTES) / 4;
/** Nothing shows through a pixel that is less clear than this. */
const HIDDEN: f32 = 0.004;
const pixels = memory.data(TILE_BYTES, 16);
/** For each group: the error's slope, dotted with all that lies behind the splat in hand. */
const behind = memory.data(TILE_BYTES, 16);

/** exp(-form / 2) for forms up to 9, within 0.002. */
function falloff(form: v128): v128 {
  const root = plus(f32x4.mul(form, plus(f32x4.mul(form, plus(scaled(form, -0.000197), 0.00722)), -0.1242)), 1);
  const square = f32x4.mul(root, root);
  return f32x4.mul(square, square);
}

function total(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

function isHidden(): bool {
  for (let group = pixels; group < pixels + TILE_BYTES; group += GROUP_BYTES) {
    if (v128.any_true(f32x4.ge(v128.load(group, 48), f32x4.splat(HIDDEN)))) return false;
  }
  return true;
}

/** With `Backward` as `u8` it adds to the splat's slopes, and otherwise to the pixels. The compiler makes both. */
function visit<Backward>(splat: Footprint, box: usize, tileX: u32, tileY: u32, slopes: Slopes): void {
  const isBackward = sizeof<Backward>() === 1;
  const left = (max<u32>(load<u16>(box), tileX) - tileX) & ~3;
  const right = min<u32>(load<u16>(box, 2) - tileX, TILE);
  const top = max<u32>(load<u16>(box, 4), tileY) - tileY;
  const bottom = min<u32>(load<u16>(box, 6) - tileY, TILE);
  const firstX = plus(f32x4(0.5, 1.5, 2.5, 3.5), <f32>(tileX + left) - splat.x);
  const xx = f32x4.splat(splat.xx);
  const reach = f32x4.splat(splat.reach);
  const opacity = f32x4.splat(splat.opacity);
  const red = f32x4.splat(splat.red);
  const green = f32x4.splat(splat.green);
  const blue = f32x4.splat(splat.blue);
  const hidden = f32x4.splat(HIDDEN);
  const four = f32x4.splat(4);
  const mostAlpha = f32x4.splat(0.99);
  let shown = f32x4.splat(0);
  let byRed = shown;
  let byGreen = shown;
  let byBlue = shown;
  let byAlpha = shown;
  let byX = shown;
  let byY = shown;
  let byXx = shown;
  let byXy = shown;
  let byYy = shown;
  for (let row = top; row < bottom; row++) {
    const dy = <f32>(tileY + row) + 0.5 - splat.y;
    const slant = f32x4.splat(2 * splat.xy * dy);
    const height = f32x4.splat(splat.yy * dy * dy);
    const end = 16 * (row * TILE + right);
    for (let at = 16 * (row * TILE + left), dx = firstX; at < end; at += GROUP_BYTES, dx = f32x4.add(dx, four)) {
      const form = multiplyAdd(multiplyAdd(xx, dx, slant), dx, height);
      const clear = v128.load(at, pixels + 48);
      const isDrawn = v128.and(f32x4.lt(form, reach), f32x4.ge(clear, hidden));
      if (!v128.any_true(isDrawn)) continue;
      const alpha = v128.and(f32x4.min(f32x4.mul(opacity, falloff(form)), mostAlpha), isDrawn);
      const share = f32x4.mul(alpha, clear);
      const rest = f32x4.sub(clear, share);
      v128.store(at, rest, pixels + 48);
      const pixelRed = v128.load(at, pixels);
      const pixelGreen = v128.load(at, pixels + 16);
      const pixelBlue = v128.load(at, pixels + 32);
      if (!isBackward) {
        v128.store(at, multiplyAdd(share, red, pixelRed), pixels);
        v128.store(at, multiplyAdd(share, green, pixelGreen), pixels + 16);
        v128.store(at, multiplyAdd(share, blue, pixelBlue), pixels + 32);
        continue;
      }
      // Going backward, the pixels hold the error's slopes.
      const own = f32x4.mul(
        share,
        multiplyAdd(pixelRed, red, multiplyAdd(pixelGreen, green, f32x4.mul(pixelBlue, blue))),
      );
      const farther = f32x4.sub(v128.load(at, behind), own);
      v128.store(at, farther, behind);
      const slope = f32x4.sub(own, f32x4.div(f32x4.mul(farther, alpha), f32x4.sub(f32x4.splat(1), alpha)));
      const slopeX = f32x4.mul(slope, dx);
      shown = f32x4.add(shown, share);
      byRed = multiplyAdd(share, pixelRed, byRed);
      byGreen = multiplyAdd(share, pixelGreen, byGreen);
      byBlue = multiplyAdd(share, pixelBlue, byBlue);
      byAlpha = f32x4.add(byAlpha, slope);
      byX = f32x4.add(byX, slopeX);
      byY = f32x4.add(scaled(slope, dy), byY);
      byXx = multiplyAdd(slopeX, dx, byXx);
      byXy = f32x4.add(scaled(slopeX, dy), byXy);
      byYy = f32x4.add(scaled(slope, dy * dy), byYy);
    }
  }
  if (!isBackward || !v128.any_true(shown)) return;
  slopes.red += total(byRed);
  slopes.green += total(byGreen);
  slopes.blue += total(byBlue);
  slopes.alpha += total(byAlpha);
  slopes.x += total(byX);
  slopes.y += total(byY);
  slopes.xx += total(byXx);
  slopes.xy += total(byXy);
  slopes.yy += total(byYy);
  slopes.shown += total(shown);
}

/** One drawing of a view. */
@unmanaged
class Pass {
  footprints: usize;
  boxes: usize;
  /** Where slopes are added up, or 0. */
  slopes: usize;
  /** The true picture, tile by tile, laid out as `pixels` is. */
  truth: usize;
  columns: u32;
  background: f32;
  /** The sum of squared errors, and the pixels that the truth covers. */
  error: f32;
  covered: f32;
}

/** Goes through a tile's list until nothing shows, and tells where it stopped. */
function blend<Backward>(pass: Pass, tile: u32, list: usize, end: usize): usize {
  for (let at: u32 = 0; at < TILE_BYTES; at += GROUP_BYTES) v128.store(at, f32x4.splat(1), pixels + 48);
  const tileX = (tile % pass.columns) * TILE;
  const tileY = (tile / pass.columns) * TILE;
  for (; list < end; list += 4) {
    if (sizeof<Backward>() !== 1 && (list & 127) === 0 && isHidden()) break;
    const index = load<u32>(list);
    const splat = changetype<Footprint>(pass.footprints + index * offsetof<Footprint>());
    const slopes = changetype<Slopes>(pass.slopes + index * offsetof<Slopes>());
    visit<Backward>(splat, pass.boxes + index * BOX_BYTES, tileX, tileY, slopes);
  }
  return list;
}

/** Draws a tile of the true picture: blended in display colour. */
export function drawTruth(record: usize, tile: u32, list: usize, end: usize): void {
  const pass = changetype<Pass>(record);
  memory.fill(pixels, 0, TILE_BYTES);
  blend<u32>(pass, tile, list, end);
  memory.copy(pass.truth + tile * TILE_BYTES, pixels, TILE_BYTES);
}

/** Draws a tile in linear light, and adds up its error against the truth, with its slopes if they are wanted. */
export function compareTile(record: usize, tile: u32, list: usize, end: usize): void {
  const pass = changetype<Pass>(record);
  const truth = pass.truth + tile * TILE_BYTES;
  memory.fill(pixels, 0, TILE_BYTES);
  const stop = blend<u32>(pass, tile, list, end);
  const background = f32x4.splat(pass.background);
  const linearBackground = toLinear(background);
  const one = f32x4.splat(1);
  let error = f32x4.splat(0);
  let covered = error;
  for (let at: u32 = 0; at < TILE_BYTES; at += GROUP_BYTES) {
    const clear = v128.load(at, pixels + 48);
    const trueClear = v128.load(truth + at, 48);
    if (i32x4.all_true(f32x4.eq(f32x4.mul(clear, trueClear), one))) continue;
    covered = f32x4.add(covered, v128.and(one, f32x4.lt(trueClear, f32x4.splat(0.95))));
    let all = f32x4.splat(0);
    for (let channel = at; channel < at + 48; channel += 16) {
      const linear = multiplyAdd(clear, linearBackground, v128.load(channel, pixels));
      const display = toDisplay(linear);
      const wanted = multiplyAdd(trueClear, background, v128.load(truth + channel));
      const seen = f32x4.sub(f32x4.min(display, one), f32x4.min(wanted, one));
      // A pixel that is too bright to show must still be told to come down.
      const miss = v128.bitselect(seen, f32x4.sub(display, wanted), f32x4.ge(wanted, one));
      const slope = f32x4.div(miss, linearSlope(linear, display));
      error = multiplyAdd(seen, seen, error);
      all = multiplyAdd(slope, linear, all);
      v128.store(channel, slope, pixels);
    }
    v128.store(at, all, behind);
  }
  pass.error += total(error) / 3;
  pass.covered += total(covered);
  if (pass.slopes) blend<u8>(pass, tile, list, stop);
}
