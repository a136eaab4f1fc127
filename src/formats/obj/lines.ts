import { AssetError } from '../../core/errors.ts';
import { openMeshKernels } from '../../kernels/mesh.ts';

/** Parsing a piece at a time keeps the kernel's memory small, and in the cache. */
const PIECE_BYTES = 2 ** 18;
const NEWLINE = 0x0a;

export interface Statement {
  text: string;
  /** How many corners and polygons come before it. */
  corners: number;
  polygons: number;
}

interface Arrays {
  points: Float64Array;
  /** Red, green, blue and alpha for each point; empty if no point has a colour. */
  colors: Float64Array;
  uvs: Float64Array;
  normals: Float64Array;
  /** Zero-based, or -1 for none. A polygon's last point is complemented. */
  cornerPoints: Int32Array;
  cornerUvs: Int32Array;
  cornerNormals: Int32Array;
}

export interface ObjLines extends Arrays {
  polygonCount: number;
  /** The lines that start with `g`, `u` or `m`. */
  statements: Statement[];
}

interface Totals {
  points: number;
  uvs: number;
  normals: number;
  corners: number;
  polygons: number;
}

function unreadableLine(file: Buffer, offset: number): AssetError {
  let line = 1;
  for (let at = file.indexOf(NEWLINE); at >= 0 && at < offset; at = file.indexOf(NEWLINE, at + 1)) line++;
  const [text] = file.toString('utf8', offset, offset + 60).split(/[\r\n]/);
  const remedy = /\d,\d/.test(text) ? 'Export it with decimal points, not commas.' : 'Export or download it again.';
  return new AssetError('bad-model', `Line ${line} of the OBJ cannot be read: ${JSON.stringify(text)}. ${remedy}`);
}

/** Adds to `totals` and `statements`. */
function readPiece(file: Buffer, start: number, end: number, totals: Totals, statements: Statement[]): Arrays {
  const length = end - start;
  using arena = openMeshKernels(length * 30);
  const text = arena.allocate(Uint8Array, length + 1);
  text.set(file.subarray(start, end));
  text[length] = 0;
  const room = (leastBytes: number, width: number): number => (Math.ceil(length / leastBytes) + 2) * width;
  const points = arena.allocate(Float64Array, room(8, 3));
  const colors = arena.allocate(Float64Array, room(8, 4));
  const uvs = arena.allocate(Float64Array, room(5, 2));
  const normals = arena.allocate(Float64Array, room(9, 3));
  const corners = [0, 1, 2].map(() => arena.allocate(Int32Array, room(2, 1)));
  const found = arena.allocate(Uint32Array, room(2, 4));
  const inputs = [points, colors, uvs, normals, ...corners, found].map((array) => array.byteOffset);
  inputs.push(totals.points, totals.uvs, totals.normals);
  const piece = arena.zeros(Uint32Array, inputs.length + 7);
  piece.set(inputs);

  const fault = arena.kernels.parseObjLines(text.byteOffset, length, piece.byteOffset);
  if (fault >= 0) throw unreadableLine(file, start + fault);
  const counts = piece.subarray(inputs.length);
  const [pointCount, coloredCount, uvCount, normalCount, cornerCount, polygonCount, statementCount] = counts;
  for (let at = 0; at < statementCount * 4; at += 4) {
    statements.push({
      text: file.toString('utf8', start + found[at], start + found[at + 1]),
      corners: totals.corners + found[at + 2],
      polygons: totals.polygons + found[at + 3],
    });
  }
  totals.points += pointCount;
  totals.uvs += uvCount;
  totals.normals += normalCount;
  totals.corners += cornerCount;
  totals.polygons += polygonCount;
  const [cornerPoints, cornerUvs, cornerNormals] = corners.map((array) => array.slice(0, cornerCount));
  return {
    points: points.slice(0, pointCount * 3),
    colors: colors.slice(0, coloredCount > 0 ? pointCount * 4 : 0),
    uvs: uvs.slice(0, uvCount * 2),
    normals: normals.slice(0, normalCount * 3),
    cornerPoints,
    cornerUvs,
    cornerNormals,
  };
}

/** The end of the first line past a piece's length that no backslash continues. */
function pieceEnd(file: Buffer, start: number): number {
  let newline = file.indexOf(NEWLINE, start + PIECE_BYTES);
  while (newline >= 0 && file.subarray(newline - 2, newline).includes('\\'))
    newline = file.indexOf(NEWLINE, newline + 1);
  return newline < 0 ? file.length : newline + 1;
}

/** Scanners write colours from 0 to 255, and other programs from 0 to 1, give or take some overshoot. */
function asFractions(colors: Float64Array): Float64Array {
  if (!colors.some((value) => value > 2)) return colors;
  // An alpha that the file leaves out is 1 on either scale.
  return colors.map((value, at) => (at % 4 === 3 && value === 1 ? 1 : value / 255));
}

export function readObjLines(bytes: Buffer): ObjLines {
  // ZBrush ends its files with a zero byte.
  const zero = bytes.indexOf('\n\0', -4);
  const file = zero < 0 ? bytes : bytes.subarray(0, zero);
  const totals: Totals = { points: 0, uvs: 0, normals: 0, corners: 0, polygons: 0 };
  const statements: Statement[] = [];
  const pieces: Arrays[] = [];
  for (let start = file.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0; start < file.length; ) {
    const end = pieceEnd(file, start);
    pieces.push(readPiece(file, start, end, totals, statements));
    start = end;
  }

  function join<Name extends keyof Arrays>(name: Name, joined: Arrays[Name]): Arrays[Name] {
    let at = 0;
    for (const piece of pieces) {
      joined.set(piece[name], at);
      at += name === 'colors' ? (piece.points.length / 3) * 4 : piece[name].length;
    }
    return joined;
  }
  const colored = pieces.some((piece) => piece.colors.length > 0);
  return {
    points: join('points', new Float64Array(totals.points * 3)),
    colors: colored ? asFractions(join('colors', new Float64Array(totals.points * 4).fill(1))) : new Float64Array(0),
    uvs: join('uvs', new Float64Array(totals.uvs * 2)),
    normals: join('normals', new Float64Array(totals.normals * 3)),
    cornerPoints: join('cornerPoints', new Int32Array(totals.corners)),
    cornerUvs: join('cornerUvs', new Int32Array(totals.corners)),
    cornerNormals: join('cornerNormals', new Int32Array(totals.corners)),
    polygonCount: totals.polygons,
    statements,
  };
}
