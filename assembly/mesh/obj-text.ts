import { parseNumber } from '../common/parse-number';
import { setWord } from './words';

/** Where a piece of an OBJ file goes, and how much came before it. Its fields match `readPiece` in the host. */
@unmanaged
class Piece {
  /** Doubles: x, y, z; red, green, blue, alpha; u, v; x, y, z. */
  points!: usize;
  colours!: usize;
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
  colouredCount!: u32;
  uvCount!: u32;
  normalCount!: u32;
  cornerCount!: u32;
  polygonCount!: u32;
  statementCount!: u32;
}

const NOT_THERE = i32.MAX_VALUE;
const lineNumbers = memory.data(8 * 8);
/** Parsing functions move this on. */
let at: usize = 0;

function atLineEnd(): bool {
  const byte = load<u8>(at);
  return byte === 0x0a || byte === 0x0d || byte === 0x23 || byte === 0;
}

/** A backslash joins the next line on. */
function skipSpaces(): void {
  while (true) {
    const byte = load<u8>(at);
    if (byte === 0x20 || byte === 0x09) at++;
    else if (byte === 0x5c && load<u8>(at + 1) === 0x0a) at += 2;
    else if (byte === 0x5c && load<u16>(at + 1) === 0x0a0d) at += 3;
    else return;
  }
}

/** Fills `lineNumbers` with up to seven. A word that is no number gives NaN. */
function readNumbers(): u32 {
  let count: u32 = 0;
  for (skipSpaces(); count < 7 && !atLineEnd(); skipSpaces()) {
    const target = lineNumbers + (count++ << 3);
    at = parseNumber(at, target);
    for (; (load<u8>(at) > 0x20 || load<u8>(at) < 0x09) && load<u8>(at) !== 0x5c && load<u8>(at) !== 0; at++) {
      store<f64>(target, NaN);
    }
  }
  return count;
}

/** An index counts from 1, or backwards from the latest of `count`. Returns -1 where there is none. */
function readIndex(count: u32): i32 {
  const backwards = load<u8>(at) === 0x2d;
  if (backwards) at++;
  const start = at;
  let index: i64 = 0;
  for (let digit = <u32>load<u8>(at) - 0x30; digit < 10; digit = <u32>load<u8>(++at) - 0x30) {
    index = min<i64>(index * 10 + digit, NOT_THERE);
  }
  if (at === start) return -1;
  index = backwards ? <i64>count - index : index - 1;
  return index < 0 ? NOT_THERE : <i32>index;
}

function readIndexAfterSlash(count: u32): i32 {
  if (load<u8>(at) !== 0x2f) return -1;
  at++;
  return readIndex(count);
}

function readFace(piece: Piece): bool {
  let corner = piece.cornerCount;
  let point = -1;
  for (skipSpaces(); !atLineEnd(); skipSpaces()) {
    point = readIndex(piece.pointsBefore + piece.pointCount);
    if (point < 0) return false;
    setWord(piece.cornerPoints, corner, point);
    setWord(piece.cornerUvs, corner, readIndexAfterSlash(piece.uvsBefore + piece.uvCount));
    setWord(piece.cornerNormals, corner++, readIndexAfterSlash(piece.normalsBefore + piece.normalCount));
  }
  if (point < 0) return true;
  setWord(piece.cornerPoints, corner - 1, ~point);
  piece.cornerCount = corner;
  piece.polygonCount++;
  return true;
}

function copyNumbers(target: usize, first: u32, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    store<u64>(target + (index << 3), load<u64>(lineNumbers + ((first + index) << 3)));
  }
}

function readPoint(piece: Piece): bool {
  const count = readNumbers();
  if (count < 3 || !(abs(load<f64>(lineNumbers) + load<f64>(lineNumbers, 8) + load<f64>(lineNumbers, 16)) >= 0)) {
    return false;
  }
  if (count >= 6) piece.colouredCount++;
  for (let index: u32 = count >= 6 ? count : 3; index < 7; index++) store<f64>(lineNumbers + (index << 3), 1);
  copyNumbers(piece.points + piece.pointCount * 24, 0, 3);
  copyNumbers(piece.colours + piece.pointCount++ * 32, 3, 4);
  return true;
}

function readAttribute(target: usize, width: u32): bool {
  store<f64>(lineNumbers, 0, 8);
  const count = readNumbers();
  copyNumbers(target, 0, width);
  return count >= (width === 2 ? 1 : 3);
}

/** Steps over a keyword of one or two letters, given as a little-endian number, if it is there. */
function takeKeyword(keyword: u16, length: u32): bool {
  const found = (length === 1 ? <u16>load<u8>(at) : load<u16>(at)) === keyword && load<u8>(at + length) <= 0x20;
  if (found) at += length;
  return found;
}

/**
 * Reads whole lines, which a zero byte must follow. Returns -1, or the offset of a line that cannot be read.
 * A point takes 8 bytes of text at least, a UV 5, a normal 9, a corner 2 and a statement 2.
 */
export function parseObjLines(text: usize, length: u32, pieceAt: usize): i32 {
  const piece = changetype<Piece>(pieceAt);
  const end = text + length;
  for (at = text; at < end; at++) {
    skipSpaces();
    const start = at;
    let sound = true;
    if (takeKeyword(0x76, 1)) sound = readPoint(piece);
    else if (takeKeyword(0x66, 1)) sound = readFace(piece);
    else if (takeKeyword(0x7476, 2)) sound = readAttribute(piece.uvs + piece.uvCount++ * 16, 2);
    else if (takeKeyword(0x6e76, 2)) sound = readAttribute(piece.normals + piece.normalCount++ * 24, 3);
    while (load<u8>(at) !== 0x0a && load<u8>(at) !== 0x0d && load<u8>(at) !== 0) at++;
    if (!sound || (at < end && load<u8>(at) === 0)) return <i32>(start - text);

    const initial = load<u8>(start);
    if (initial === 0x67 || initial === 0x75 || initial === 0x6d) {
      const statement = piece.statements + (piece.statementCount++ << 4);
      v128.store(statement, i32x4(<i32>(start - text), <i32>(at - text), piece.cornerCount, piece.polygonCount));
    }
  }
  return -1;
}
