import type { mat4 } from 'gl-matrix';

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** What a camera takes in. Its space has x right, y down and z ahead. */
export interface Frustum {
  toCamera: mat4;
  near: number;
  /** The least and greatest x / z, then y / z. */
  slopes: [left: number, right: number, top: number, bottom: number];
  /** How far a splat can show from its centre, for each unit of its radius. */
  reach: number;
  /** Not 0 for each splat to leave out. */
  hidden?: Uint8Array;
}

/** Sorts one set of splats for view after view, in memory that it keeps. It runs in a browser too. */
export class DepthSorter {
  readonly #keys: Uint32Array[];
  readonly #indices: Uint32Array[];
  readonly #starts = new Uint32Array(DIGITS);

  /** Four floats a splat: its place and its radius. */
  constructor(private readonly centers: Float32Array) {
    const pair = (): Uint32Array[] => [0, 1].map(() => new Uint32Array(centers.length / 4));
    this.#keys = pair();
    this.#indices = pair();
  }

  /** The splats that may show, back to front, and valid until the next call. Of two at one depth, the first is in front. */
  sort(frustum: Frustum): Uint32Array {
    const count = this.#listVisible(frustum);
    for (let pass = 0; pass < 3; pass++) this.#sortByDigit(pass * DIGIT_BITS, pass % 2, count);
    return this.#indices[1].subarray(0, count);
  }

  #listVisible({ toCamera, near, slopes: [left, right, top, bottom], reach, hidden }: Frustum): number {
    const { centers } = this;
    const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , x0, y0, z0] = toCamera;
    const [indices] = this.#indices;
    // Positive floats sort as their bits do.
    const depths = new Float32Array(this.#keys[0].buffer);
    let count = 0;
    for (let at = centers.length - 4; at >= 0; at -= 4) {
      const x = centers[at];
      const y = centers[at + 1];
      const z = centers[at + 2];
      const depth = xz * x + yz * y + zz * z + z0;
      if (!(depth > near) || hidden?.[at >> 2]) continue;
      const margin = centers[at + 3] * reach;
      const across = xx * x + yx * y + zx * z + x0;
      if (across + margin < left * depth || across - margin > right * depth) continue;
      const down = xy * x + yy * y + zy * z + y0;
      if (down + margin < top * depth || down - margin > bottom * depth) continue;
      depths[count] = depth;
      indices[count++] = at >> 2;
    }
    return count;
  }

  /** One stable pass of a radix sort, greatest first. */
  #sortByDigit(shift: number, side: number, count: number): void {
    const [keys, sortedKeys] = [this.#keys[side], this.#keys[1 - side]];
    const [indices, sortedIndices] = [this.#indices[side], this.#indices[1 - side]];
    const starts = this.#starts.fill(0);
    for (let at = 0; at < count; at++) starts[(keys[at] >>> shift) & (DIGITS - 1)]++;
    for (let digit = DIGITS - 1, total = 0; digit >= 0; digit--) {
      const size = starts[digit];
      starts[digit] = total;
      total += size;
    }
    for (let at = 0; at < count; at++) {
      const key = keys[at];
      const to = starts[(key >>> shift) & (DIGITS - 1)]++;
      sortedKeys[to] = key;
      sortedIndices[to] = indices[at];
    }
  }
}
