import type { Bounds } from '../../core/geometry.ts';
import type { Arena } from '../../kernels/arena.ts';
import { openTrailKernels, type TrailKernels } from '../../kernels/trail.ts';
import type { Trail } from './trail.ts';

export const SEGMENT_VERTICES = 7;
export const SEGMENT_INDICES = 9;
const SEGMENT_FLOATS = SEGMENT_VERTICES * 6;
/** Index 65535 restarts a strip on some devices, so 16 bits reach 65,535 vertices. */
export const MAX_SHORT_SEGMENTS = Math.floor(65535 / SEGMENT_VERTICES);
/** Few enough that a piece is still in cache when it is used. */
const PIECE_SEGMENTS = 2048;

/** A trail's segments in the order of drawing: twice the index of the newer point, plus 1 at the start of a line. */
export function segmentsOf({ lines, shades }: Trail): Uint32Array {
  const segments = new Uint32Array(shades.length);
  for (let point = 0; point < segments.length; point++) segments[point] = point * 2;
  for (const { first } of lines) segments[first] += 1;
  return segments;
}

/** VRCMarker's mesh for the given segments, made a piece at a time. A piece is valid until the next of its kind. */
export class TrailMesh implements Disposable {
  readonly #arena: Arena<TrailKernels>;
  readonly #points: Float32Array;
  readonly #segments: Uint32Array;

  constructor(points: Float32Array, segments: Uint32Array) {
    const pieceBytes = PIECE_SEGMENTS * (SEGMENT_FLOATS + SEGMENT_INDICES) * 4;
    this.#arena = openTrailKernels(points.byteLength + segments.byteLength + pieceBytes);
    this.#points = this.#arena.adopt(points);
    this.#segments = this.#arena.adopt(segments);
  }

  /** Each vertex is a position and a normal, which holds the position of the segment's other end. */
  vertices(): Pieces {
    return this.#inPieces(SEGMENT_FLOATS * 4, (first, count, target) => {
      this.#arena.kernels.buildVertices(this.#points.byteOffset, this.#segments.byteOffset + first * 4, count, target);
    });
  }

  indices(indexBytes: 2 | 4): Pieces {
    const { buildIndices16, buildIndices32 } = this.#arena.kernels;
    return this.#inPieces(SEGMENT_INDICES * indexBytes, indexBytes === 2 ? buildIndices16 : buildIndices32);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  #inPieces(segmentBytes: number, build: (first: number, count: number, target: number) => void): Pieces {
    const total = this.#segments.length;
    const piece = this.#arena.allocate(Uint8Array, PIECE_SEGMENTS * segmentBytes);
    function* pieces(): Generator<Uint8Array> {
      for (let first = 0; first < total; first += PIECE_SEGMENTS) {
        const count = Math.min(PIECE_SEGMENTS, total - first);
        build(first, count, piece.byteOffset);
        yield piece.subarray(0, count * segmentBytes);
      }
    }
    return { byteLength: total * segmentBytes, pieces: pieces() };
  }
}

interface Pieces {
  byteLength: number;
  pieces: Iterable<Uint8Array>;
}

/** The box around both ends of some segments, grown by `padding` on every side. */
export function segmentBounds(points: Float32Array, segments: Uint32Array, padding: number): Bounds {
  const bounds: Bounds = { min: [0, 0, 0], max: [0, 0, 0] };
  for (let axis = 0; axis < 3 && segments.length > 0; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let index = 0; index < segments.length; index++) {
      const at = (segments[index] >> 1) * 3 + axis;
      const newer = points[at];
      const older = points[segments[index] & 1 ? at : at - 3];
      if (newer < least) least = newer;
      if (older < least) least = older;
      if (newer > most) most = newer;
      if (older > most) most = older;
    }
    bounds.min[axis] = least - padding;
    bounds.max[axis] = most + padding;
  }
  return bounds;
}
