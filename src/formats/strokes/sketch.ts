import { AssetError } from '../../core/errors.ts';
import { clamp } from '../../core/numbers.ts';
import { badStroke, checkPointCount, type Rgb, type Stroke } from '../../data/trail/drawing.ts';
import { ByteReader } from '../byte-reader.ts';

export const METRES_PER_UNIT = 0.1;
const SENTINEL = 0xc576a5cd | 0;
const VERSIONS = [5, 6];
/** A point's position and rotation. */
const POSE_BYTES = 28;
const SCALE_BIT = 1;
const LAYER_BIT = 4;
/** From this bit on, a stroke's extension gives its own length. */
const FIRST_SIZED_BIT = 16;

export interface SketchStroke extends Stroke {
  layer: number;
}

function setBits(mask: number): number[] {
  const bits: number[] = [];
  for (let left = mask; left !== 0; left &= left - 1) bits.push(31 - Math.clz32(left & -left));
  return bits;
}

function readPositions(reader: ByteReader, stride: number, index: number): Float32Array {
  const count = reader.int32();
  const start = reader.skip(count * stride);
  const view = new DataView(reader.bytes.buffer, reader.bytes.byteOffset + start, count * stride);
  const positions = new Float32Array(count * 3);
  let sum = 0;
  for (let at = 0, to = 0; to < positions.length; at += stride, to += 3) {
    positions[to] = view.getFloat32(at, true) * METRES_PER_UNIT;
    positions[to + 1] = view.getFloat32(at + 4, true) * METRES_PER_UNIT;
    positions[to + 2] = view.getFloat32(at + 8, true) * METRES_PER_UNIT;
    sum += positions[to] + positions[to + 1] + positions[to + 2];
  }
  if (!Number.isFinite(sum)) throw badStroke(index, 'has a position that is not finite');
  return positions;
}

function readStroke(reader: ByteReader, index: number): SketchStroke {
  const channel = (): number => clamp(reader.float32(), 0, 1);
  const [_brush, red, green, blue, _alpha] = [reader.int32(), channel(), channel(), channel(), channel()];
  const color: Rgb = [red, green, blue];
  let width = reader.float32() * METRES_PER_UNIT;
  const [strokeMask, pointMask] = [reader.int32(), reader.int32()];
  let layer = 0;
  for (const bit of setBits(strokeMask)) {
    if (bit === SCALE_BIT) width *= reader.float32();
    else if (bit === LAYER_BIT) layer = reader.int32();
    else reader.skip(bit < FIRST_SIZED_BIT ? 4 : reader.int32());
  }
  if (!Number.isFinite(width + red + green + blue)) throw badStroke(index, 'has a size or colour that is not finite');
  const positions = readPositions(reader, POSE_BYTES + 4 * setBits(pointMask).length, index);
  return { positions, width: Math.abs(width), colors: [color], layer };
}

/** The strokes in Open Brush's `data.sketch`, each in the space of its layer. */
export function decodeSketch(bytes: Uint8Array): SketchStroke[] {
  let reader = new ByteReader(bytes, 'The sketch');
  if (reader.int32() !== SENTINEL || !VERSIONS.includes(reader.int32())) {
    throw new AssetError('unsupported-version', 'Its strokes are not in version 5 or 6. Save it again in Open Brush.');
  }
  reader.skip(4);
  reader.skip(reader.int32());
  const count = reader.int32() >>> 0;
  const strokes: SketchStroke[] = [];
  for (let index = 0, points = 0; index < count; index++) {
    reader = new ByteReader(reader.take(reader.remaining), `Stroke ${index + 1}`);
    strokes.push(readStroke(reader, index));
    points += strokes[index].positions.length / 3;
    checkPointCount(Math.max(points, index + 1));
  }
  return strokes;
}
