import { parseNumber } from '../common/parse-number';
import { setWord } from './words';

/** Where a piece of an OBJ file goes, and how much came before it. Its fields match `readPiece` in the host. */
@unmanaged
class Piece {
  /** Doubles: x, y, z; red, green, blue, alpha; u, v; x, y, z. */
  points!: usize;
  colors!: usize;
  uvs!: usize;
  normals!: usize;
  /** Zero-based, or -1 for none. A polygon's last point is complemented. */
  cornerPoints!: usize;
  cornerUvs!: usize;
  cornerNormals!: usize;
  /** For each `g`, `usemtl` and `mtllib` line: its start, its end, and the corners and polygons before it. */
  statements!: usize;
  pointsBefore!: u32;
  uvsBefore!: u32;
  normalsBefore!: u32;

  pointCount!: u32;
  coloredCount!: u32;
  uvCount!: u32;
  normalCount!: u32;
  cornerCount!: u32;
  polygonCount!: u32;
  statementCount!: u32;
}

const NOT_THERE = i32.MAX_VALUE;
const UNREADABLE: usize = 0;
const lineNumbers = memory.data(8 * 8);
/** What the last `readNumbers` or `readIndex` found. Parsing functions return the address where they stopped. */
let found = 0;

function endsLine(byte: u8): bool {
  return byte <= 0x0d || byte === 0x23;
}

/** A backslash joins the next line on. */
function skipSpaces(at: usize): usize {
  while (true) {
    const byte = load<u8>(at);
    if (byte === 0x20 || byte === 0x09) at++;
    else if (byte !== 0x5c) return at;
    else if (load<u8>(at + 1) === 0x0a) at += 2;
    else if (load<u16>(at + 1) === 0x0a0d) at += 3;
    else return at;
  }
}

/** Fills `lineNumbers` with up to seven. A word that is no number gives NaN. */
function readNumbers(at: usize): usize {
  let count = 0;
  for (at = inline.always(skipSpaces(at)); count < 7 && !endsLine(load<u8>(at)); at = inline.always(skipSpaces(at))) {
    const target = lineNumbers + (count << 3);
    const start = at;
    at = inline.always(parseNumber(at, target));
    for (; load<u8>(at) > 0x20 && load<u8>(at) !== 0x5c; at++) store<f64>(target, NaN);
    if (at === start) break;
    count++;
  }
  found = count;
  return at;
}

/** An index counts from 1, or backwards from the latest of `count`. Finds -1 where there is none. */
function readIndex(at: usize, count: u32): usize {
  const backwards = load<u8>(at) === 0x2d;
  if (backwards) at++;
  const start = at;
  let index: i64 = 0;
  for (let digit = <u32>load<u8>(at) - 0x30; digit < 10; digit = <u32>load<u8>(++at) - 0x30) index = index * 10 + digit;
  index = backwards ? <i64>count - index : index - 1;
  found = at === start ? -1 : <u64>index < <u64>NOT_THERE ? <i32>index : NOT_THERE;
  return at;
}

function readIndexAfterSlash(at: usize, count: u32, target: usize): usize {
  found = -1;
  if (load<u8>(at) === 0x2f) at = inline.always(readIndex(at + 1, count));
  store<i32>(target, found);
  return at;
}

function readFace(at: usize, piece: Piece): usize {
  const points = piece.pointsBefore + piece.pointCount;
  const uvs = piece.uvsBefore + piece.uvCount;
  const normals = piece.normalsBefore + piece.normalCount;
  const cornerUvs = piece.cornerUvs;
  const cornerNormals = piece.cornerNormals;
  let corner = piece.cornerCount;
  let point = -1;
  for (at = skipSpaces(at); !endsLine(load<u8>(at)); at = inline.always(skipSpaces(at)), corner++) {
    at = inline.always(readIndex(at, points));
    point = found;
    if (point < 0) return UNREADABLE;
    setWord(piece.cornerPoints, corner, point);
    at = inline.always(readIndexAfterSlash(at, uvs, cornerUvs + (corner << 2)));
    at = inline.always(readIndexAfterSlash(at, normals, cornerNormals + (corner << 2)));
  }
  if (point < 0) return at;
  setWord(piece.cornerPoints, corner - 1, ~point);
  piece.cornerCount = corner;
  piece.polygonCount++;
  return at;
}

/** Copies four numbers, so the arrays need room for two to spare. */
function copyNumbers(target: usize, first: u32): void {
  v128.store(target, v128.load(lineNumbers + (first << 3)));
  v128.store(target, v128.load(lineNumbers + (first << 3), 16), 16);
}

function readPoint(at: usize, piece: Piece): usize {
  at = readNumbers(at);
  const sum = load<f64>(lineNumbers) + load<f64>(lineNumbers, 8) + load<f64>(lineNumbers, 16);
  if (found < 3 || !(abs(sum) >= 0)) return UNREADABLE;
  if (found >= 6) piece.coloredCount++;
  for (let index = found >= 6 ? found : 3; index < 7; index++) store<f64>(lineNumbers + (index << 3), 1);
  copyNumbers(piece.points + piece.pointCount * 24, 0);
  copyNumbers(piece.colors + piece.pointCount++ * 32, 3);
  return at;
}

function readAttribute(at: usize, target: usize, leastNumbers: i32): usize {
  store<f64>(lineNumbers, 0, 8);
  at = readNumbers(at);
  copyNumbers(target, 0);
  return found < leastNumbers ? UNREADABLE : at;
}

/** `keyword` is one or two letters, as a little-endian number. */
function startsWith(at: usize, keyword: u16, length: u32): bool {
  return (length === 1 ? <u16>load<u8>(at) : load<u16>(at)) === keyword && load<u8>(at + length) <= 0x20;
}

/**
 * Reads whole lines, which a zero byte must follow. Returns -1, or the offset of a line that cannot be read.
 * A point takes 8 bytes of text at least, a UV 5, a normal 9, a corner 2 and a statement 2.
 */
export function parseObjLines(text: usize, length: u32, pieceAt: usize): i32 {
  const piece = changetype<Piece>(pieceAt);
  const end = text + length;
  for (let at = text; at < end; at++) {
    const start = skipSpaces(at);
    if (startsWith(start, 0x76, 1)) at = readPoint(start + 1, piece);
    else if (startsWith(start, 0x66, 1)) at = readFace(start + 1, piece);
    else if (startsWith(start, 0x7476, 2)) at = readAttribute(start + 2, piece.uvs + piece.uvCount++ * 16, 1);
    else if (startsWith(start, 0x6e76, 2)) at = readAttribute(start + 2, piece.normals + piece.normalCount++ * 24, 3);
    else at = start;
    if (at === UNREADABLE) return <i32>(start - text);
    while (load<u8>(at) !== 0x0a && load<u8>(at) !== 0x0d && load<u8>(at) !== 0) at++;
    if (at < end && load<u8>(at) === 0) return <i32>(start - text);

    const initial = load<u8>(start);
    if (initial === 0x67 || initial === 0x75 || initial === 0x6d) {
      const statement = piece.statements + (piece.statementCount++ << 4);
      v128.store(statement, i32x4(<i32>(start - text), <i32>(at - text), piece.cornerCount, piece.polygonCount));
    }
  }
  return -1;
}
