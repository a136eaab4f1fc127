import { take } from './bits';
import { readSmallImage, tilesAlong } from './pixels';
import { addPredictions } from './predictors';
import { fail, hasFailed } from './room';

enum Kind {
  Prediction,
  CrossColor,
  SubtractGreen,
  Palette,
}

@unmanaged
class Transform {
  kind: Kind = Kind.Prediction;
  /** Of the image that undoing it gives. */
  width: u32 = 0;
  /** Of the side of a tile or, with a palette, of how many indices share a pixel. */
  bits: u32 = 0;
  tiles: usize = 0;
}

const TRANSFORMS = memory.data(4 * offsetof<Transform>(), 4);
const PALETTE = memory.data(4 * 256, 4);
const BLACK_MODE = 0;
const LEFT_MODE = 1;
const TOP_MODE = 2;
let count: u32 = 0;

function transformAt(index: u32): Transform {
  return changetype<Transform>(TRANSFORMS + index * offsetof<Transform>());
}

/** Gives the bits of how many indices share a pixel. */
function readPalette(): u32 {
  const size = take(8) + 1;
  const steps = readSmallImage(size, 1);
  memory.fill(PALETTE, 0, 4 * 256);
  for (let at: u32 = 0; at < 4 * size && !hasFailed(); at++) {
    store<u8>(PALETTE + at, load<u8>(steps + at) + (at < 4 ? 0 : load<u8>(PALETTE + at - 4)));
  }
  return u32(size <= 2) + u32(size <= 4) + u32(size <= 16);
}

/** Gives the width of the image as it is stored. */
export function readTransforms(width: u32, height: u32): u32 {
  count = 0;
  for (let seen = 0; take(1) === 1 && !hasFailed(); ) {
    const kind = take(2);
    if (seen & (1 << kind)) {
      fail();
      break;
    }
    seen |= 1 << kind;
    const transform = transformAt(count++);
    transform.kind = kind;
    transform.width = width;
    if (kind === Kind.Palette) {
      transform.bits = readPalette();
      width = tilesAlong(width, transform.bits);
    } else if (kind !== Kind.SubtractGreen) {
      transform.bits = take(3) + 2;
      transform.tiles = readSmallImage(tilesAlong(width, transform.bits), tilesAlong(height, transform.bits));
    }
  }
  return width;
}

/** `factors` are three signed bytes: green to red, green to blue, and red to blue. */
function addCrossColor(factors: u32, target: usize, end: usize): void {
  for (; target < end; target += 4) {
    const pixel = load<u32>(target);
    const green = i32(i8(pixel >> 8));
    const red = (pixel >> 16) + ((i32(i8(factors)) * green) >> 5);
    const blue = pixel + ((i32(i8(factors >> 8)) * green) >> 5) + ((i32(i8(factors >> 16)) * i8(red)) >> 5);
    store<u32>(target, (pixel & 0xff00ff00) | ((red & 255) << 16) | (blue & 255));
  }
}

function undoTiles(transform: Transform, height: u32, pixels: usize): void {
  const rowBytes = 4 * transform.width;
  const across = tilesAlong(transform.width, transform.bits);
  const predicts = transform.kind === Kind.Prediction;
  for (let y: u32 = 0, row = pixels; y < height; y++, row += rowBytes) {
    if (predicts) addPredictions(y === 0 ? BLACK_MODE : TOP_MODE, row, row + 4, y === 0 ? 0 : rowBytes);
    for (let column: u32 = 0; column < across; column++) {
      const tile = load<u32>(transform.tiles + 4 * ((y >> transform.bits) * across + column));
      const start = row + (column << (transform.bits + 2));
      const end = min(start + (4 << transform.bits), row + rowBytes);
      if (!predicts) addCrossColor(tile, start, end);
      else if (y === 0) addPredictions(LEFT_MODE, max(start, row + 4), end, 0);
      else addPredictions((tile >> 8) & 15, max(start, row + 4), end, rowBytes);
    }
  }
}

function addGreen(pixels: usize, end: usize): void {
  const greens = i8x16(1, -1, 1, -1, 5, -1, 5, -1, 9, -1, 9, -1, 13, -1, 13, -1);
  for (; pixels < end; pixels += 16) {
    const four = v128.load(pixels);
    v128.store(pixels, i8x16.add(four, i8x16.swizzle(four, greens)));
  }
}

/** From the end, since the colours take more room than their indices. */
function lookUpColors(width: u32, bits: u32, height: u32, pixels: usize): void {
  const indexBits: u32 = 8 >> bits;
  for (let y = height; y-- > 0; ) {
    const from = pixels + 4 * y * tilesAlong(width, bits);
    const to = pixels + 4 * y * width;
    for (let x = width; x-- > 0; ) {
      const indices: u32 = load<u8>(from + 4 * (x >> bits), 1);
      const index = (indices >> ((x * indexBits) & 7)) & ((1 << indexBits) - 1);
      store<u32>(to + 4 * x, load<u32>(PALETTE + 4 * index));
    }
  }
}

export function undoTransforms(height: u32, pixels: usize): void {
  while (count > 0) {
    const transform = transformAt(--count);
    if (transform.kind === Kind.Palette) lookUpColors(transform.width, transform.bits, height, pixels);
    else if (transform.kind === Kind.SubtractGreen) addGreen(pixels, pixels + 4 * transform.width * height);
    else undoTiles(transform, height, pixels);
  }
}
