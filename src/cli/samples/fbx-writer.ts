import { deflateSync } from 'node:zlib';
import { BINARY_SIGNATURE } from '../../formats/fbx/signature.ts';

/** A number is a double, and a bigint an id. */
export type Value =
  | number
  | bigint
  | string
  | { integer: number }
  | { type: string; name: string }
  | Float64Array
  | Int32Array
  | BigInt64Array
  | Uint8Array;
export type FbxRecord = [name: string, values: Value[], children?: FbxRecord[]];

const VERSION = 7400;
const NULL_RECORD_BYTES = 13;
/** Readers expect a footer of this length, but not its checksums. */
const FOOTER_BYTES = 176;
/** Blender insists on these. */
const TYPE_LABELS: Record<string, string | undefined> = { int: 'Integer', double: 'Number' };

export const integer = (value: number): Value => ({ integer: value });

/** A `Properties70` list. Each entry is a name, a type and the values. */
export function properties(...entries: [name: string, type: string, ...values: Value[]][]): FbxRecord {
  return [
    'Properties70',
    [],
    entries.map(([name, type, ...values]) => ['P', [name, type, TYPE_LABELS[type] ?? '', 'A', ...values]]),
  ];
}

const header: FbxRecord = [
  'FBXHeaderExtension',
  [],
  [
    ['FBXHeaderVersion', [integer(1003)]],
    ['FBXVersion', [integer(VERSION)]],
    ['Creator', ['vrkiln sample']],
  ],
];

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function tagged(type: string, ...parts: ArrayBufferView[]): Buffer {
  return Buffer.concat([Buffer.from(type), ...parts.map(bytesOf)]);
}

function binaryValue(value: Value): Buffer {
  if (typeof value === 'number') return tagged('D', Float64Array.of(value));
  if (typeof value === 'bigint') return tagged('L', BigInt64Array.of(value));
  if (typeof value === 'string') return tagged('S', Uint32Array.of(Buffer.byteLength(value)), Buffer.from(value));
  if ('integer' in value) return tagged('I', Int32Array.of(value.integer));
  if ('type' in value) return binaryValue(`${value.name}\0\x01${value.type}`);
  if (value instanceof Uint8Array) return tagged('R', Uint32Array.of(value.length), value);
  // As Blender does it.
  const deflated = value.byteLength > 128;
  const stored = deflated ? deflateSync(value, { level: 1 }) : value;
  return tagged(
    value instanceof Int32Array ? 'i' : value instanceof BigInt64Array ? 'l' : 'd',
    Uint32Array.of(value.length, +deflated, stored.byteLength),
    stored,
  );
}

export function encodeBinaryFbx(sections: FbxRecord[]): Buffer {
  const pieces: Uint8Array[] = [];
  let length = 0;
  function append(piece: Uint8Array): void {
    pieces.push(piece);
    length += piece.length;
  }
  function appendList(records: FbxRecord[]): void {
    for (const [name, values, children] of records) {
      const encoded = Buffer.concat(values.map(binaryValue));
      const head = Uint32Array.of(0, values.length, encoded.length);
      for (const piece of [bytesOf(head), Uint8Array.of(name.length), Buffer.from(name), encoded]) append(piece);
      if (children) appendList(children);
      head[0] = length;
    }
    append(new Uint8Array(NULL_RECORD_BYTES));
  }
  append(tagged(`${BINARY_SIGNATURE}\0`, Uint32Array.of(VERSION)));
  appendList([header, ...sections]);
  append(new Uint8Array(FOOTER_BYTES - (length % 16)));
  return Buffer.concat(pieces);
}

function asciiValue(value: Value, indent: string): string {
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value === 'string') return `"${value.replaceAll('"', '&quot;')}"`;
  if ('integer' in value) return String(value.integer);
  if ('type' in value) return asciiValue(`${value.type}::${value.name}`, indent);
  if (value instanceof Uint8Array) return `,\n "${Buffer.from(value).toString('base64')}"`;
  return `*${value.length} {\n${indent}\ta: ${value.join()}\n${indent}}`;
}

function asciiRecord([name, values, children]: FbxRecord, indent: string): string {
  const line = `${indent}${name}: ${values.map((value) => asciiValue(value, indent)).join(', ')}`;
  if (!children) return `${line}\n`;
  return `${line} {\n${children.map((child) => asciiRecord(child, `${indent}\t`)).join('')}${indent}}\n`;
}

export function encodeAsciiFbx(sections: FbxRecord[]): Buffer {
  const records = [header, ...sections].map((section) => asciiRecord(section, ''));
  return Buffer.from(`; FBX 7.4.0 project file\n; ${'-'.repeat(52)}\n\n${records.join('')}`);
}
