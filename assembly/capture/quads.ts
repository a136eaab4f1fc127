import { log4 } from '../common/exp-log';
import { COLOR, HARMONICS, POSITION, ROTATION, SCALE, squaredLength } from '../common/rows';
import { cross } from '../common/vectors';

/** A vertex is its position, then its colour and opacity as a row has them. */
const VERTEX_BYTES: usize = 28;
/** A face is its number of corners, then the first four. */
const FACE_BYTES: usize = 20;
/** A swatch's half-size, in standard deviations. */
const SWATCH_SPREAD: f32 = 2.5;

function cornerOf(face: usize, corner: u32): u32 {
  return load<u32>(face + (corner << 2), 4);
}

function positionOf(vertices: usize, vertex: u32): v128 {
  return f32x4.replace_lane(v128.load(vertices + vertex * VERTEX_BYTES), 3, 0);
}

/** Gives no corners to each face that is no triangle or quad, and tells how many triangles there are: -1 for a bad index. */
export function checkFaces(faces: usize, count: u32, vertexCount: u32): i32 {
  let triangles = 0;
  for (const end = faces + count * FACE_BYTES; faces < end; faces += FACE_BYTES) {
    const corners = load<u32>(faces);
    if (corners === 3) triangles++;
    else if (corners !== 4) store<u32>(faces, 0);
    for (let corner: u32 = 0; corner < load<u32>(faces); corner++)
      if (cornerOf(faces, corner) >= vertexCount) return -1;
  }
  return triangles;
}

/** An edge is numbered 4 times its face, plus the corner that it starts from. `step` 1 gives its end. */
function edgePoint(vertices: usize, faces: usize, edge: u32, step: u32): v128 {
  const face = faces + (edge >> 2) * FACE_BYTES;
  const corner = (edge & 3) + step;
  return positionOf(vertices, cornerOf(face, corner === load<u32>(face) ? 0 : corner));
}

function samePoint(first: v128, second: v128): bool {
  return i32x4.all_true(i32x4.eq(first, second));
}

const GOLDEN: u32 = 0x9e3779b1;

/** The same for an edge and its reverse. */
function hashEdge(from: v128, to: v128): u32 {
  const sum = i32x4.add(from, to);
  const first = rotl<u32>(i32x4.extract_lane(sum, 0) * GOLDEN, 15) ^ i32x4.extract_lane(sum, 1);
  return (rotl<u32>(first * GOLDEN, 15) ^ i32x4.extract_lane(sum, 2)) * GOLDEN;
}

/** Beyond this many tries an edge goes unmatched, so that heaps of equal faces cannot make the search quadratic. */
const MOST_PROBES = 256;

/**
 * Finds edges that two faces run along in opposite directions. They are told by position, since an exporter may
 * split vertices. `mates` (zeroed, a word an edge) gets 1 plus the other edge's number. `table` is zeroed, with
 * 2 ** `tableBits` words: more than 4 a face. Returns how many faces have more such edges than half of a lone quad has.
 */
export function matchEdges(vertices: usize, faces: usize, count: u32, table: usize, tableBits: u32, mates: usize): u32 {
  const mask: u32 = (1 << tableBits) - 1;
  for (let face: u32 = 0; face < count; face++) {
    for (let edge = face << 2, end = edge + load<u32>(faces + face * FACE_BYTES); edge < end; edge++) {
      const from = edgePoint(vertices, faces, edge, 0);
      const to = edgePoint(vertices, faces, edge, 1);
      const hash = hashEdge(from, to);
      // An entry's spare high bits hold more of the hash, which saves most visits to other faces.
      const tag = hash << tableBits;
      for (let probe = 0, slot = hash >> (32 - tableBits); probe < MOST_PROBES; probe++, slot = (slot + 1) & mask) {
        const entry = load<u32>(table + (slot << 2));
        if (entry === 0) {
          store<u32>(table + (slot << 2), tag | (edge + 1));
          break;
        }
        const other = (entry & mask) - 1;
        if ((entry & ~mask) !== tag || other >> 2 === face || load<u32>(mates + (other << 2))) continue;
        if (!samePoint(edgePoint(vertices, faces, other, 1), from)) continue;
        if (!samePoint(edgePoint(vertices, faces, other, 0), to)) continue;
        store<u32>(mates + (edge << 2), other + 1);
        store<u32>(mates + (other << 2), edge + 1);
        break;
      }
    }
  }
  let joined: u32 = 0;
  for (let face: u32 = 0; face < count; face++) {
    const shared = popcnt(i32x4.bitmask(i32x4.ne(v128.load(mates + (face << 4)), i32x4.splat(0))));
    joined += <u32>(shared > <i32>(load<u32>(faces + face * FACE_BYTES) === 3));
  }
  return joined;
}

/** Makes one quad of each two triangles that share an edge, and tells how many. The later is left with no corners. */
export function joinTriangles(faces: usize, count: u32, mates: usize): u32 {
  let pairs: u32 = 0;
  for (let edge: u32 = 0; edge < count << 2; edge++) {
    const mate = load<u32>(mates + (edge << 2));
    if (!mate) continue;
    const face = faces + (edge >> 2) * FACE_BYTES;
    const other = faces + ((mate - 1) >> 2) * FACE_BYTES;
    if (load<u32>(face) !== 3 || load<u32>(other) !== 3) continue;
    // The other triangle's far corner goes between the ends of the shared edge.
    const start = edge & 3;
    for (let corner: u32 = 3; corner > start + 1; corner--)
      store<u32>(face + (corner << 2), cornerOf(face, corner - 1), 4);
    store<u32>(face + ((start + 1) << 2), cornerOf(other, (((mate - 1) & 3) + 2) % 3), 4);
    store<u32>(face, 4);
    store<u32>(other, 0);
    pairs++;
  }
  return pairs;
}

function lengthOf(vector: v128): f32 {
  return sqrt<f32>(f32x4.extract_lane(squaredLength(vector), 0));
}

/** The quaternion, at some length, that turns the x, y and z axes to these. */
function quaternionOf(x: v128, y: v128, z: v128): v128 {
  const xx = f32x4.extract_lane(x, 0);
  const xy = f32x4.extract_lane(x, 1);
  const xz = f32x4.extract_lane(x, 2);
  const yx = f32x4.extract_lane(y, 0);
  const yy = f32x4.extract_lane(y, 1);
  const yz = f32x4.extract_lane(y, 2);
  const zx = f32x4.extract_lane(z, 0);
  const zy = f32x4.extract_lane(z, 1);
  const zz = f32x4.extract_lane(z, 2);
  // Each form is the quaternion times one of its components, so the one with a large component is taken.
  if (zz >= 0) {
    if (xx >= -yy) return f32x4(1 + xx + yy + zz, yz - zy, zx - xz, xy - yx);
    return f32x4(xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz);
  }
  if (xx >= yy) return f32x4(yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz);
  return f32x4(zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy);
}

/** Writes a row's sizes and rotation. A sheared quad keeps its longer edge and its area. */
function storeShape(row: usize, long: v128, short: v128): void {
  const length = lengthOf(long);
  const x = length > 0 ? f32x4.div(long, f32x4.splat(length)) : f32x4(1, 0, 0, 0);
  let normal = cross(x, short);
  const width = lengthOf(normal);
  // A quad that is only a line may face anywhere.
  if (!(width > length * 1e-6))
    normal = cross(x, abs(f32x4.extract_lane(x, 0)) < 0.9 ? f32x4(1, 0, 0, 0) : f32x4(0, 1, 0, 0));
  const across = cross(normal, x);
  const y = f32x4.div(across, f32x4.splat(lengthOf(across)));
  const quaternion = quaternionOf(x, y, cross(x, y));
  v128.store(row, log4(f32x4.mul(f32x4(length, width, 0, 0), f32x4.splat(0.5 / SWATCH_SPREAD))), SCALE);
  v128.store(row, f32x4.div(quaternion, f32x4.splat(lengthOf(quaternion))), ROTATION);
}

/** Writes a plain row with no harmonics for each quad among the faces, and returns how many. */
export function splatsFromQuads(vertices: usize, faces: usize, count: u32, rows: usize): u32 {
  const half = f32x4.splat(0.5);
  let row = rows;
  for (const end = faces + count * FACE_BYTES; faces < end; faces += FACE_BYTES) {
    if (load<u32>(faces) !== 4) continue;
    const first = positionOf(vertices, cornerOf(faces, 0));
    const second = positionOf(vertices, cornerOf(faces, 1));
    const third = positionOf(vertices, cornerOf(faces, 2));
    const fourth = positionOf(vertices, cornerOf(faces, 3));
    const sum = f32x4.add(f32x4.add(first, third), f32x4.add(second, fourth));
    v128.store(row, f32x4.mul(sum, f32x4.splat(0.25)), POSITION);

    const along = f32x4.mul(f32x4.add(f32x4.sub(first, fourth), f32x4.sub(second, third)), half);
    const across = f32x4.mul(f32x4.add(f32x4.sub(first, second), f32x4.sub(fourth, third)), half);
    if (lengthOf(along) >= lengthOf(across)) storeShape(row, along, across);
    else storeShape(row, across, along);
    v128.store(row, v128.load(vertices + cornerOf(faces, 0) * VERTEX_BYTES, 12), COLOR);
    row += HARMONICS;
  }
  return <u32>((row - rows) / HARMONICS);
}
