import { inflateSync } from 'node:zlib';
import { encodeBinaryFbx, integer } from '../../../src/cli/samples/fbx-writer.ts';
import { ByteReader } from '../../../src/formats/byte-reader.ts';
import { manyTimes, oddFloat, oddNumber, oddText, oddWhole } from '../dice.ts';

const HEADER_BYTES = 27;
const ARRAY_TYPES = { d: Float64Array, f: Float32Array, i: Int32Array };

function readArray(reader, type) {
  const [, deflated, storedBytes] = [reader.int32(), reader.int32(), reader.int32()];
  const stored = reader.take(storedBytes);
  const values = new (ARRAY_TYPES[type] ?? Uint8Array)(new Uint8Array(deflated ? inflateSync(stored) : stored).buffer);
  return type === 'f' ? new Float64Array(values) : values;
}

const VALUE_READERS = {
  C: (reader) => integer(reader.uint8()),
  Y: (reader) => integer(reader.uint16()),
  I: (reader) => integer(reader.int32()),
  F: (reader) => reader.float32(),
  D: (reader) => reader.take(8).readDoubleLE(),
  L: (reader) => reader.take(8).readBigInt64LE(),
  S: (reader) => reader.take(reader.int32()).toString(),
  R: (reader) => reader.take(reader.int32()),
};

/** Records as the sample writer takes them. */
function readRecords(reader, end, readOffset) {
  const records = [];
  while (reader.position < end) {
    const [next, valueCount, , nameBytes] = [readOffset(), readOffset(), readOffset(), reader.uint8()];
    if (next === 0) break;
    const name = reader.take(nameBytes).toString();
    const values = Array.from({ length: valueCount }, () => {
      const type = reader.take(1).toString();
      return (VALUE_READERS[type] ?? readArray)(reader, type);
    });
    records.push([name, values, reader.position < next ? readRecords(reader, next, readOffset) : undefined]);
  }
  return records;
}

/** Every record with the list that holds it, grouped by name so that rare ones get their turn. */
function listRecords(records, groups = new Map()) {
  for (const record of records) {
    const [name, values, children] = record;
    if (name.startsWith('Animation')) continue;
    const group = name === 'P' ? values[0] : name;
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group).push({ record, siblings: records });
    if (children) listRecords(children, groups);
  }
  return groups;
}

function changeValue(was, other, dice) {
  if (dice.chance(0.05)) return dice.pick([0, 1n, 'text', Int32Array.of(-1), new Float64Array()]);
  if (typeof was === 'number') return oddNumber(dice, was);
  if (typeof was === 'bigint') return other ?? 0n;
  if (typeof was === 'string') return dice.chance(0.7) ? (other ?? '') : oddText(dice);
  if (!ArrayBuffer.isView(was)) return integer(oddWhole(dice, was.integer));
  if (dice.chance(0.2)) return was.subarray(0, dice.below(was.length));
  const at = dice.below(was.length);
  const value = was instanceof Float64Array ? oddFloat(dice) : oddWhole(dice, was[at]);
  return was.fill(value, at, dice.chance(0.8) ? at + 1 : was.length);
}

/** Changes the records of a little-endian binary FBX, and writes them again with right lengths. */
export function mutateFbx(bytes, dice) {
  const reader = new ByteReader(bytes, 'The seed');
  reader.skip(HEADER_BYTES);
  const isWide = bytes.readUInt32LE(HEADER_BYTES - 4) >= 7500;
  const sections = readRecords(reader, bytes.length, () => (isWide ? reader.int64() : reader.int32()));
  const byName = listRecords(sections);
  const groups = [...byName.values()];
  dice.repeat(() => {
    const group = (dice.chance(0.2) && byName.get('C')) || dice.pick(groups);
    const { record, siblings } = dice.pick(group);
    const [, values] = record;
    if (values.length > 0 && dice.chance(0.8)) {
      const at = values.length - 1 - dice.below(Math.min(values.length, 3));
      values[at] = changeValue(values[at], dice.pick(group).record[1][at], dice);
    } else {
      const copies = Array(dice.chance(0.5) ? 0 : manyTimes(dice, record[2] ? 20_000 : 500)).fill(record);
      siblings.splice(siblings.indexOf(record), 1, ...copies);
    }
  });
  return encodeBinaryFbx(sections);
}
