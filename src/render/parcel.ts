import { cached } from '../core/cached.ts';

const ARRAY_TYPES = { Uint8Array, Uint16Array, Uint32Array, Float32Array };
const ALIGNMENT = 16;
const LENGTH_BYTES = 4;

type ArrayName = keyof typeof ARRAY_TYPES;

interface ArrayEntry {
  $array: ArrayName;
  offset: number;
  length: number;
}

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

function nameOf(array: ArrayBufferView): ArrayName {
  const name = (Object.keys(ARRAY_TYPES) as ArrayName[]).find((key) => array instanceof ARRAY_TYPES[key]);
  if (!name) throw new Error(`A scene cannot hold a ${array.constructor.name}.`);
  return name;
}

/**
 * JSON values and typed arrays as one block of bytes, which crosses threads, pipes and HTTP alike: the
 * JSON's length, the JSON, then the arrays. An array that is referred to twice is stored once.
 */
export function packParcel(value: unknown): Uint8Array<ArrayBuffer> {
  const entries = new Map<ArrayBufferView, ArrayEntry>();
  let arrayBytes = 0;

  function entryFor(array: ArrayBufferView): ArrayEntry {
    let entry = entries.get(array);
    if (!entry) {
      const $array = nameOf(array);
      entry = { $array, offset: arrayBytes, length: array.byteLength / ARRAY_TYPES[$array].BYTES_PER_ELEMENT };
      entries.set(array, entry);
      arrayBytes += aligned(array.byteLength);
    }
    return entry;
  }

  // Arrays are replaced from their holder, since JSON.stringify would call a Buffer's toJSON first.
  const replace = (member: unknown): unknown => (ArrayBuffer.isView(member) ? entryFor(member) : member);
  const json = new TextEncoder().encode(
    JSON.stringify(value, (_, holder: unknown) => {
      if (typeof holder !== 'object' || holder === null) return holder;
      if (Array.isArray(holder)) return holder.map(replace);
      return Object.fromEntries(Object.entries(holder).map(([key, member]) => [key, replace(member)]));
    }),
  );

  const start = aligned(LENGTH_BYTES + json.length);
  const parcel = new Uint8Array(start + arrayBytes);
  new DataView(parcel.buffer).setUint32(0, json.length, true);
  parcel.set(json, LENGTH_BYTES);
  for (const [array, { offset }] of entries) {
    parcel.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), start + offset);
  }
  return parcel;
}

/** The packed value. Its arrays are views of `parcel`. */
export function unpackParcel<Value>(parcel: ArrayBuffer): Value {
  const jsonBytes = new DataView(parcel).getUint32(0, true);
  const start = aligned(LENGTH_BYTES + jsonBytes);
  const arrays = new Map<string, ArrayBufferView>();
  return JSON.parse(new TextDecoder().decode(new Uint8Array(parcel, LENGTH_BYTES, jsonBytes)), (_, value) => {
    if (!value?.$array) return value;
    const { $array, offset, length }: ArrayEntry = value;
    const key = `${$array} ${offset} ${length}`;
    return cached(arrays, key, () => new ARRAY_TYPES[$array](parcel, start + offset, length));
  });
}
