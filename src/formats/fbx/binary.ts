import { AssetError } from '../../core/errors.ts';
import { inflateExactly } from '../../kernels/inflate.ts';
import {
  damagedFbx,
  FbxElement,
  type FbxFile,
  type FbxValue,
  type NumberList,
  OLDEST_VERSION,
  truncatedFbx,
  type Values,
} from './element.ts';
import type { Copier } from './scratch.ts';
import { BINARY_SIGNATURE } from './signature.ts';
import { spells, textAt } from './text.ts';

const HEADER_BYTES = 27;
const MAX_UNPACKED_BYTES = 2 ** 30;
/** Deflate cannot pack tighter than this. */
const MAX_DEFLATE_RATIO = 1032;

/** The letters that give a value's type. */
const [DOUBLE, FLOAT, INTEGER, LONG, SHORT, STRING, RAW, LONG_ARRAY] = Buffer.from('DFILYSRl');
const ARRAY_TYPES: Record<string, ArrayType | undefined> = { d: Float64Array, f: Float32Array, i: Int32Array };
const NO_NUMBERS = new Int32Array(0);

/** By type letter, the size of a scalar; negative for a header that ends in the size of what follows. */
const VALUE_BYTES = new Int8Array(256);
for (const [letters, size] of Object.entries({ BCZ: 1, Y: 2, FI: 4, DL: 8, RS: -4, bcdfil: -12 })) {
  for (const letter of Buffer.from(letters)) VALUE_BYTES[letter] = size;
}

type ArrayType = Float64ArrayConstructor | Float32ArrayConstructor | Int32ArrayConstructor;

interface Source {
  bytes: Buffer;
  buffer: ArrayBufferLike;
  view: DataView;
  littleEndian: boolean;
  /** The size of the three numbers that start a record: 8 from version 7500 on, and 4 before. */
  offsetBytes: number;
  /** Where the arrays read so far start, and their total size. */
  unpacked: { starts: Set<number>; bytes: number };
}

/** No file is as long as a 64-bit offset's upper word could say, and sums without it stay small integers. */
function offsetAt({ view, littleEndian, offsetBytes }: Source, at: number): number {
  if (offsetBytes === 4) return view.getUint32(at, littleEndian);
  const upper = view.getUint32(littleEndian ? at + 4 : at, littleEndian);
  return upper === 0 ? view.getUint32(littleEndian ? at : at + 4, littleEndian) : Infinity;
}

function scalarAt({ view, littleEndian }: Source, type: number, at: number): number | bigint {
  if (type === DOUBLE) return view.getFloat64(at, littleEndian);
  if (type === INTEGER) return view.getInt32(at, littleEndian);
  if (type === FLOAT) return view.getFloat32(at, littleEndian);
  if (type === SHORT) return view.getInt16(at, littleEndian);
  if (type !== LONG) return view.getUint8(at);
  const high = view.getInt32(littleEndian ? at + 4 : at, littleEndian);
  const long = high * 2 ** 32 + view.getUint32(littleEndian ? at : at + 4, littleEndian);
  return Number.isSafeInteger(long) ? long : view.getBigInt64(at, littleEndian);
}

function arrayAt(source: Source, ArrayType: ArrayType, start: number, end: number, copy: Copier): NumberList {
  const { unpacked } = source;
  const length = source.view.getUint32(start, source.littleEndian);
  if (length === 0) return NO_NUMBERS;
  const deflated = source.view.getUint32(start + 4, source.littleEndian) !== 0;
  const stored = new Uint8Array(source.buffer, source.view.byteOffset + start + 12, end - start - 12);
  const size = length * ArrayType.BYTES_PER_ELEMENT;
  if (size > stored.length * MAX_DEFLATE_RATIO) throw damagedFbx('an array claims more than it holds');
  if (!unpacked.starts.has(start)) unpacked.bytes += size;
  unpacked.starts.add(start);
  if (unpacked.bytes > MAX_UNPACKED_BYTES) {
    throw new AssetError('too-large', 'The FBX unpacks to over 1 GB of mesh data. Split or simplify it.');
  }

  let data = deflated ? inflateExactly(stored, size, copy) : stored;
  if (data?.length !== size) throw damagedFbx('an array does not unpack');
  // Buffer.from copies to an 8-byte boundary.
  if (!source.littleEndian) data = Buffer.from(data)[ArrayType === Float64Array ? 'swap64' : 'swap32']();
  else if (data.byteOffset % ArrayType.BYTES_PER_ELEMENT !== 0) data = copy(data);
  return new ArrayType(data.buffer as ArrayBuffer, data.byteOffset, length);
}

class BinaryElement extends FbxElement {
  constructor(
    readonly name: string,
    private readonly source: Source,
    private readonly valuesStart: number,
    private readonly valuesEnd: number,
    private readonly end: number,
  ) {
    super();
  }

  /** Where the value whose type letter is at `at` ends. */
  private valueEnd(at: number): number {
    const { source } = this;
    const size = VALUE_BYTES[source.bytes[at]];
    let end = at + 1 + (size < 0 ? -size : size);
    if (size < 0 && end <= this.valuesEnd) end += source.view.getUint32(end - 4, source.littleEndian);
    if (size === 0 || end > this.valuesEnd) throw damagedFbx(`the value at byte ${at} cannot be read`);
    return end;
  }

  /** Where the value that is `count` after the one at `at` starts. */
  private skip(at: number, count: number): number {
    for (let index = 0; index < count && at < this.valuesEnd; index++) at = this.valueEnd(at);
    return at;
  }

  private decode(at: number, end: number, encoding: BufferEncoding): FbxValue | undefined {
    if (at === end) return undefined;
    const { source } = this;
    const type = source.bytes[at];
    if (type === STRING) return textAt(source.bytes, at + 5, end, encoding);
    return VALUE_BYTES[type] > 0 ? scalarAt(source, type, at + 1) : undefined;
  }

  value(position: number, encoding: BufferEncoding = 'utf8'): FbxValue | undefined {
    const at = this.skip(this.valuesStart, position);
    return this.decode(at, this.skip(at, 1), encoding);
  }

  values(first: number, encoding: BufferEncoding = 'utf8'): Values {
    const values: Values = [undefined, undefined, undefined];
    for (let index = 0, at = this.skip(this.valuesStart, first); index < 3 && at < this.valuesEnd; index++) {
      const end = this.valueEnd(at);
      values[index] = this.decode(at, end, encoding);
      at = end;
    }
    return values;
  }

  numbers(copy: Copier): NumberList {
    const { source, valuesStart, valuesEnd } = this;
    // The times of animation keys.
    if (valuesStart < valuesEnd && source.bytes[valuesStart] === LONG_ARRAY) {
      const { buffer, byteOffset, length } = arrayAt(
        source,
        Float64Array,
        valuesStart + 1,
        this.valueEnd(valuesStart),
        copy,
      );
      return Float64Array.from(new BigInt64Array(buffer, byteOffset, length), Number);
    }
    const arrayType = valuesStart < valuesEnd && ARRAY_TYPES[String.fromCharCode(source.bytes[valuesStart])];
    if (arrayType) return arrayAt(source, arrayType, valuesStart + 1, this.valueEnd(valuesStart), copy);
    const numbers: number[] = [];
    for (let at = valuesStart, end = at; at < valuesEnd; at = end) {
      end = this.valueEnd(at);
      if (VALUE_BYTES[source.bytes[at]] > 0) numbers.push(Number(scalarAt(source, source.bytes[at], at + 1)));
    }
    return new Float64Array(numbers);
  }

  bytes(): Uint8Array {
    const { bytes } = this.source;
    const pieces: Uint8Array[] = [];
    for (let at = this.valuesStart, end = at; at < this.valuesEnd; at = end) {
      end = this.valueEnd(at);
      if (bytes[at] === RAW || bytes[at] === STRING) pieces.push(bytes.subarray(at + 5, end));
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  child(wanted?: string, previous?: BinaryElement): FbxElement | undefined {
    const { source, end: last } = this;
    const { bytes, offsetBytes } = source;
    const headBytes = offsetBytes * 3 + 1;
    const isFile = this.valuesEnd === HEADER_BYTES;
    // Siblings mostly share a name.
    const likely = wanted ?? previous?.name ?? '';
    let at = previous ? previous.end : this.valuesEnd;
    while (at + headBytes <= last) {
      const end = offsetAt(source, at);
      if (end === 0) return undefined;
      const nameStart = at + headBytes;
      const valuesStart = nameStart + bytes[nameStart - 1];
      const valuesEnd = valuesStart + offsetAt(source, at + offsetBytes * 2);
      if (isFile && end > last) throw truncatedFbx();
      if (valuesEnd > end || end > last) throw damagedFbx(`the record at byte ${at} has an impossible length`);
      const isLikely = spells(bytes, nameStart, valuesStart, likely);
      if (isLikely || wanted === undefined) {
        const name = isLikely ? likely : textAt(bytes, nameStart, valuesStart, 'latin1');
        return new BinaryElement(name, source, valuesStart, valuesEnd, end);
      }
      at = end;
    }
    if (isFile) throw truncatedFbx();
    return undefined;
  }
}

export function openBinaryFbx(bytes: Buffer): FbxFile {
  if (bytes.length < HEADER_BYTES) throw truncatedFbx();
  if (bytes.toString('latin1', 0, BINARY_SIGNATURE.length) !== BINARY_SIGNATURE)
    throw damagedFbx('it was saved as text');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes[BINARY_SIGNATURE.length] === 0;
  const version = view.getUint32(BINARY_SIGNATURE.length + 1, littleEndian);
  const offsetBytes = version >= 7500 ? 8 : 4;
  const source: Source = {
    bytes,
    buffer: bytes.buffer,
    view,
    littleEndian,
    offsetBytes,
    unpacked: { starts: new Set(), bytes: 0 },
  };
  const root = new BinaryElement('', source, HEADER_BYTES, HEADER_BYTES, bytes.length);
  // Walks to the end, so that a file cut off after the sections that we read is refused too.
  if (version >= OLDEST_VERSION) root.children();
  return { version, root };
}
