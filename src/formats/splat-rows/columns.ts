import { plainLayout, SH_C0 } from '../../data/splat/source.ts';
import type { CaptureArena } from '../../kernels/capture.ts';

/** How `readField` finds a number in a lane. */
const STORAGE = { signed: 0, unsigned: 1, half: 2, double: 3, float: 4 };

const TYPES = {
  none: { bytes: 0, storage: STORAGE.signed, signed: false },
  char: { bytes: 1, storage: STORAGE.signed, signed: true },
  uchar: { bytes: 1, storage: STORAGE.signed, signed: false },
  short: { bytes: 2, storage: STORAGE.signed, signed: true },
  ushort: { bytes: 2, storage: STORAGE.signed, signed: false },
  int24: { bytes: 3, storage: STORAGE.signed, signed: true },
  int: { bytes: 4, storage: STORAGE.signed, signed: true },
  uint: { bytes: 4, storage: STORAGE.unsigned, signed: false },
  half: { bytes: 2, storage: STORAGE.half, signed: false },
  float: { bytes: 4, storage: STORAGE.float, signed: false },
  double: { bytes: 8, storage: STORAGE.double, signed: false },
};

/** A number in a file's record, and what to make of it: `curve` of (number x `gain` + `bias`). */
export interface Stored {
  /** `none` reads as 0. */
  type: keyof typeof TYPES;
  offset: number;
  gain?: number;
  bias?: number;
  curve?: 'log' | 'logit';
}

/** The same, with the column of a row that it goes to. */
export interface Column extends Stored {
  to: number;
}

/** The columns of a plain row. Its harmonics start at `FIRST_HARMONIC`. */
export const {
  position: POSITION,
  scale: SCALE,
  rotation: ROTATION,
  color: COLOR,
  opacity: OPACITY,
  stride: FIRST_HARMONIC,
} = plainLayout(0);

/** Numbers of one kind that lie side by side, for the columns `targets`. */
export const adjacent = (targets: number[], first: Stored): Column[] =>
  targets.map((to, index) => ({ ...first, offset: first.offset + index * TYPES[first.type].bytes, to }));

export const constant = (to: number, value: number): Column => ({ type: 'none', offset: 0, bias: value, to });

/** Red, green or blue, where `white` is the stored number for full strength. */
export const asColor = (white: number): Partial<Stored> => ({ gain: 1 / (white * SH_C0), bias: -0.5 / SH_C0 });

export const asOpacity = (opaque: number): Partial<Stored> => ({ gain: 1 / opaque, curve: 'logit' });

export const rgbaBytes = (offset: number): Column[] => [
  ...adjacent(COLOR, { type: 'uchar', offset, ...asColor(255) }),
  { type: 'uchar', offset: offset + 3, ...asOpacity(255), to: OPACITY },
];

const startOf = (field: Column[]): number => Math.min(...field.map(({ offset }) => offset));

/** Whether one load of 16 bytes and one store can serve all of these. */
function fitsOneField(field: Column[]): boolean {
  const { storage } = TYPES[field[0].type];
  const start = startOf(field);
  return (
    field.length <= (storage === STORAGE.double ? 2 : 4) &&
    field.every(
      ({ type, offset, to }, lane) =>
        TYPES[type].storage === storage && offset + TYPES[type].bytes <= start + 16 && to === field[0].to + lane,
    )
  );
}

function fieldRecord(arena: CaptureArena, field: Column[], bigEndian: boolean): number {
  const swizzle = arena.allocate(Uint8Array, 16).fill(255);
  const factors = arena.zeros(Float32Array, 8);
  for (const [lane, { type, offset, gain = 1, bias = 0 }] of field.entries()) {
    const { bytes, signed } = TYPES[type];
    // A signed number goes to the top of its lane, which keeps its sign, and the gain takes the shift back.
    const shift = signed ? 4 - bytes : 0;
    for (let byte = 0; byte < bytes; byte++) {
      swizzle[lane * Math.max(bytes, 4) + shift + byte] =
        offset - startOf(field) + (bigEndian ? bytes - 1 - byte : byte);
    }
    factors[lane] = gain / 256 ** shift;
    factors[4 + lane] = bias;
  }
  return swizzle.byteOffset;
}

/** Reads `count` records into rows, each given by its address. The rows need room for a whole number of fours. */
export type ReadColumns = (records: number, count: number, rows: number) => void;

/** Prepares to read these columns, up to four in one step. It takes 48 bytes of the arena a column, at most. */
export function compileColumns(
  arena: CaptureArena,
  columns: Column[],
  { recordBytes, rowBytes, bigEndian = false }: { recordBytes: number; rowBytes: number; bigEndian?: boolean },
): ReadColumns {
  const fields: Column[][] = [];
  for (const column of columns.toSorted((first, second) => first.to - second.to)) {
    const last = fields.at(-1);
    if (last && fitsOneField([...last, column])) last.push(column);
    else fields.push([column]);
  }
  const steps = fields.map((field) => ({
    offset: startOf(field),
    record: fieldRecord(arena, field, bigEndian),
    storage: TYPES[field[0].type].storage,
    lanes: field.length,
    target: 4 * field[0].to,
  }));
  const curved = columns.filter(({ curve }) => curve);
  const { readField, applyCurve } = arena.kernels;
  return (records, count, rows) => {
    for (const { offset, record, storage, lanes, target } of steps) {
      readField(records + offset, recordBytes, count, record, storage, lanes, rows + target, rowBytes);
    }
    for (const { to, curve } of curved) applyCurve(rows + 4 * to, rowBytes, count, curve === 'logit');
  };
}
