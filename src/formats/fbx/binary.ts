import { constants, inflateSync } from 'node:zlib';
import { AssetError } from '../../core/errors.ts';
import { damagedFbx, FbxElement, type FbxFile, type FbxValue, type NumberList, truncatedFbx } from './element.ts';
import { BINARY_SIGNATURE } from './signature.ts';

const HEADER_BYTES = 27;
const MAX_ARRAY_BYTES = 2 ** 30;
/** Deflate cannot pack tighter than this. */
const MAX_DEFLATE_RATIO = 1032;

const SCALAR_BYTES: Record<string, number> = { B: 1, C: 1, Z: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
const ARRAY_TYPES = { d: Float64Array, f: Float32Array, i: Int32Array };

interface Source {
  bytes: Buffer;
  view: DataView;
  littleEndian: boolean;
  /** The size of the three numbers that start a record: 8 from version 7500 on, and 4 before. */
  offsetBytes: number;
}

function offsetAt({ view, littleEndian, offsetBytes }: Source, at: number): number {
  if (offsetBytes === 4) return view.getUint32(at, littleEndian);
  const first = view.getUint32(at, littleEndian);
  const second = view.getUint32(at + 4, littleEndian);
  return littleEndian ? second * 2 ** 32 + first : first * 2 ** 32 + second;
}

function scalarAt({ view, littleEndian }: Source, type: string, at: number): number | bigint {
  if (type === 'D') return view.getFloat64(at, littleEndian);
  if (type === 'I') return view.getInt32(at, littleEndian);
  if (type === 'F') return view.getFloat32(at, littleEndian);
  if (type === 'Y') return view.getInt16(at, littleEndian);
  if (type !== 'L') return view.getUint8(at);
  const long = view.getBigInt64(at, littleEndian);
  return Number.isSafeInteger(Number(long)) ? Number(long) : long;
}

function inflateExactly(packed: Uint8Array, size: number): Buffer | undefined {
  try {
    // One spare byte lets zlib finish in its first buffer, which saves a copy.
    return inflateSync(packed, { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK), maxOutputLength: size });
  } catch {
    return undefined;
  }
}

function arrayAt(source: Source, type: keyof typeof ARRAY_TYPES, start: number, end: number): NumberList {
  const ArrayType = ARRAY_TYPES[type];
  const length = source.view.getUint32(start, source.littleEndian);
  const deflated = source.view.getUint32(start + 4, source.littleEndian) !== 0;
  const stored = source.bytes.subarray(start + 12, end);
  const size = length * ArrayType.BYTES_PER_ELEMENT;
  if (length === 0) return new ArrayType(0);
  if (size > stored.length * MAX_DEFLATE_RATIO) throw damagedFbx('an array claims more than it holds');
  if (size > MAX_ARRAY_BYTES) throw new AssetError('too-large', 'The FBX has an array of over 1 GB. Split the mesh.');

  let data = deflated ? inflateExactly(stored, size) : stored;
  if (data?.length !== size) throw damagedFbx('an array does not unpack');
  // Buffer.from copies to an 8-byte boundary.
  if (data.byteOffset % ArrayType.BYTES_PER_ELEMENT !== 0 || !source.littleEndian) data = Buffer.from(data);
  if (!source.littleEndian) data = type === 'd' ? data.swap64() : data.swap32();
  return new ArrayType(data.buffer as ArrayBuffer, data.byteOffset, length);
}

class BinaryElement extends FbxElement {
  constructor(
    name: string,
    private readonly source: Source,
    private readonly valuesStart: number,
    private readonly valuesEnd: number,
    private readonly end: number,
  ) {
    super(name);
  }

  /** Where the value whose type letter is at `at` ends. */
  private valueEnd(type: string, at: number): number {
    let end = at + 1 + (SCALAR_BYTES[type] ?? (type < 'a' ? 4 : 12));
    if (!(type in SCALAR_BYTES) && end <= this.valuesEnd) {
      if (!'SRbcdfil'.includes(type)) throw damagedFbx(`a "${this.name}" record has a value of no known type`);
      end += this.source.view.getUint32(end - 4, this.source.littleEndian);
    }
    if (end > this.valuesEnd) throw damagedFbx(`a value runs past the end of its "${this.name}" record`);
    return end;
  }

  private typeAt(at: number): string {
    return String.fromCharCode(this.source.bytes[at]);
  }

  values(encoding: BufferEncoding = 'utf8'): FbxValue[] {
    const values: FbxValue[] = [];
    for (let at = this.valuesStart; at < this.valuesEnd; ) {
      const type = this.typeAt(at);
      const end = this.valueEnd(type, at);
      if (type === 'S') values.push(this.source.bytes.toString(encoding, at + 5, end));
      else if (type in SCALAR_BYTES) values.push(scalarAt(this.source, type, at + 1));
      at = end;
    }
    return values;
  }

  numbers(): NumberList {
    const first = this.typeAt(this.valuesStart);
    if (this.valuesStart < this.valuesEnd && (first === 'd' || first === 'f' || first === 'i')) {
      return arrayAt(this.source, first, this.valuesStart + 1, this.valueEnd(first, this.valuesStart));
    }
    return new Float64Array(this.values().map(Number));
  }

  bytes(): Uint8Array {
    const pieces: Uint8Array[] = [];
    for (let at = this.valuesStart; at < this.valuesEnd; ) {
      const type = this.typeAt(at);
      const end = this.valueEnd(type, at);
      if (type === 'R' || type === 'S') pieces.push(this.source.bytes.subarray(at + 5, end));
      at = end;
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  protected readChildren(): FbxElement[] {
    const { source } = this;
    const headBytes = source.offsetBytes * 3 + 1;
    const isFile = this.valuesEnd === HEADER_BYTES;
    const children: FbxElement[] = [];
    let at = this.valuesEnd;
    while (at + headBytes <= this.end) {
      const end = offsetAt(source, at);
      if (end === 0) return children;
      const valuesStart = at + headBytes + source.bytes[at + headBytes - 1];
      const valuesEnd = valuesStart + offsetAt(source, at + source.offsetBytes * 2);
      if (isFile && end > this.end) throw truncatedFbx();
      if (valuesEnd > end || end > this.end) throw damagedFbx(`the record at byte ${at} has an impossible length`);
      const name = source.bytes.toString('latin1', at + headBytes, valuesStart);
      children.push(new BinaryElement(name, source, valuesStart, valuesEnd, end));
      at = end;
    }
    if (isFile) throw truncatedFbx();
    return children;
  }
}

export function openBinaryFbx(bytes: Buffer): FbxFile {
  if (bytes.length < HEADER_BYTES) throw truncatedFbx();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes[BINARY_SIGNATURE.length] === 0;
  const version = view.getUint32(BINARY_SIGNATURE.length + 1, littleEndian);
  const source = { bytes, view, littleEndian, offsetBytes: version >= 7500 ? 8 : 4 };
  return { version, root: new BinaryElement('', source, HEADER_BYTES, HEADER_BYTES, bytes.length) };
}
