import { exp4 } from '../common/exp-log';
import { evenLanes, multiplyAdd, oddLanes, zipHigh, zipLow } from '../common/lanes';
import { firstThree, SWATCH_BYTES } from './record';

const VERTEX_BYTES: usize = 24;
const QUAD_BYTES: usize = 4 * VERTEX_BYTES;
const FACE_BYTES: usize = 17;
const ONE_AS_BITS: u64 = 0x3f800000;

/** A vertex is x, y, z, s, t and RGBA. The vectors' last lanes add up to s. */
function storeQuad(target: usize, swatch: usize, origin: v128, along: v128, across: v128): void {
  const center = f32x4.sub(firstThree(v128.load(swatch)), origin);
  const color = (<u64>load<u32>(swatch, 12)) << 32;
  const top = f32x4.add(center, across);
  const bottom = f32x4.sub(center, across);
  store<u64>(target, color, 3 * VERTEX_BYTES + 16);
  v128.store(target, f32x4.sub(bottom, along), 3 * VERTEX_BYTES);
  store<u64>(target, color, 2 * VERTEX_BYTES + 16);
  v128.store(target, f32x4.add(bottom, along), 2 * VERTEX_BYTES);
  store<u64>(target, color | ONE_AS_BITS, VERTEX_BYTES + 16);
  v128.store(target, f32x4.sub(top, along), VERTEX_BYTES);
  store<u64>(target, color | ONE_AS_BITS, 16);
  v128.store(target, f32x4.add(top, along));
}

/** Writes four vertices a swatch, relative to the given centre, in whole groups of four swatches. */
export function encodeQuadVertices(
  swatches: usize,
  rotations: usize,
  count: u32,
  centerX: f32,
  centerY: f32,
  centerZ: f32,
  target: usize,
): void {
  const origin = f32x4(centerX, centerY, centerZ, -0.5);
  const half = f32x4.splat(0.5);
  const zero = f32x4.splat(0);
  // A half-size is 2.5 standard deviations, the quaternions have a length of 127, and each term is doubled.
  const toEdge = f32x4.splat(<f32>5 / (127 * 127));
  const halfSquare = f32x4.splat(<f32>(127 * 127) / 2);
  for (const end = swatches + count * SWATCH_BYTES; swatches < end; swatches += 4 * SWATCH_BYTES) {
    const wy01 = evenLanes(v128.load(rotations), v128.load(rotations, 16));
    const xz01 = oddLanes(v128.load(rotations), v128.load(rotations, 16));
    const wy23 = evenLanes(v128.load(rotations, 32), v128.load(rotations, 48));
    const xz23 = oddLanes(v128.load(rotations, 32), v128.load(rotations, 48));
    const w = evenLanes(wy01, wy23);
    const y = oddLanes(wy01, wy23);
    const x = evenLanes(xz01, xz23);
    const z = oddLanes(xz01, xz23);
    const sizes02 = zipLow(v128.load(swatches, 16), v128.load(swatches, 2 * SWATCH_BYTES + 16));
    const sizes13 = zipLow(v128.load(swatches, SWATCH_BYTES + 16), v128.load(swatches, 3 * SWATCH_BYTES + 16));
    const length = f32x4.mul(exp4(zipLow(sizes02, sizes13)), toEdge);
    const width = f32x4.mul(exp4(zipHigh(sizes02, sizes13)), toEdge);

    const rest = f32x4.sub(halfSquare, f32x4.mul(z, z));
    const alongX = f32x4.mul(f32x4.sub(rest, f32x4.mul(y, y)), length);
    const alongY = f32x4.mul(multiplyAdd(x, y, f32x4.mul(w, z)), length);
    const alongZ = f32x4.mul(f32x4.sub(f32x4.mul(x, z), f32x4.mul(w, y)), length);
    const acrossX = f32x4.mul(f32x4.sub(f32x4.mul(x, y), f32x4.mul(w, z)), width);
    const acrossY = f32x4.mul(f32x4.sub(rest, f32x4.mul(x, x)), width);
    const acrossZ = f32x4.mul(multiplyAdd(y, z, f32x4.mul(w, x)), width);

    let alongXZ = zipLow(alongX, alongZ);
    let alongYS = zipLow(alongY, half);
    let acrossXZ = zipLow(acrossX, acrossZ);
    let acrossYS = zipLow(acrossY, zero);
    for (let pair = swatches; pair < swatches + 4 * SWATCH_BYTES; pair += 2 * SWATCH_BYTES) {
      storeQuad(target, pair, origin, zipLow(alongXZ, alongYS), zipLow(acrossXZ, acrossYS));
      target += QUAD_BYTES;
      const second = pair + SWATCH_BYTES;
      storeQuad(target, second, origin, zipHigh(alongXZ, alongYS), zipHigh(acrossXZ, acrossYS));
      target += QUAD_BYTES;
      alongXZ = zipHigh(alongX, alongZ);
      alongYS = zipHigh(alongY, half);
      acrossXZ = zipHigh(acrossX, acrossZ);
      acrossYS = zipHigh(acrossY, zero);
    }
    rotations += 64;
  }
}

/** Writes the faces of `count` quads from quad `first` on: a length byte and four indices each. */
export function encodeQuadFaces(first: u32, count: u32, target: usize): void {
  let corners = i32x4.add(i32x4.splat(4 * first), i32x4(0, 2, 3, 1));
  for (const end = target + count * FACE_BYTES; target < end; target += FACE_BYTES) {
    store<u8>(target, 4);
    v128.store(target, corners, 1);
    corners = i32x4.add(corners, i32x4.splat(4));
  }
}
