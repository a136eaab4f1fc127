import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { CaptureArena } from '../../kernels/capture.ts';
import { BLOCK_ROWS, cutShort } from '../splat-rows/blocks.ts';
import { type Column, compileColumns } from '../splat-rows/columns.ts';
import {
  fixedSize,
  type PlyElement,
  type PlyHeader,
  type PlyProperty,
  type PlyType,
  sizeOf,
  TYPE_BYTES,
} from './header.ts';

const WINDOW_BYTES = 2 ** 20;
const TYPE_NUMBERS = Object.keys(TYPE_BYTES);
const ENCODING_NUMBERS = { ascii: 0, binary_little_endian: 1, binary_big_endian: 2 };
const NO_LIST = 255;
/** `readPlyRecords` gives a list as its length and its first four items. */
export const LIST_WORDS = 5;

/** The room that a reader takes in its arena: its window, a block of values, and a header's worth of properties. */
export const ELEMENT_READER_BYTES = 3 * WINDOW_BYTES;

/** What to make of a property. A column with none is a constant. `shift` is added before it is rounded to a float. */
export type PlyColumn = Omit<Column, 'type' | 'offset'> & { property?: PlyProperty; shift?: number };

/** A property of a binary record with no lists. */
export const locate = ({ properties }: PlyElement, property: PlyProperty): { type: PlyType; offset: number } => ({
  type: property.type,
  offset: sizeOf(properties.slice(0, properties.indexOf(property))),
});

const endsWithin = ({ name, count }: PlyElement): AssetError =>
  cutShort(`it does not hold the ${count} "${name.slice(0, 40)}" records that its header claims`);

/** Refuses counts, up to those of `last`, that the file is too small for. */
export function checkCounts(header: PlyHeader, last: PlyElement, fileBytes: number): void {
  let leastEnd = header.dataOffset;
  for (const element of header.elements.slice(0, header.elements.indexOf(last) + 1)) {
    leastEnd += element.count * (header.encoding === 'ascii' ? element.properties.length : sizeOf(element.properties));
    if (leastEnd > fileBytes) throw endsWithin(element);
  }
}

/** Reads a PLY's elements, in any encoding, in the file's order. */
export class ElementReader {
  readonly #window: Uint8Array;
  /** The address of the next byte to read, where the kernel can move it. */
  readonly #cursor: Uint32Array;
  readonly #scratch: number;
  /** The place in the file of the window's first byte, and how many it holds. */
  #start: number;
  #length = 0;
  #nextElement = 0;

  constructor(
    private readonly arena: CaptureArena,
    private readonly file: InputFile,
    private readonly header: PlyHeader,
  ) {
    this.#window = arena.allocate(Uint8Array, WINDOW_BYTES + 16);
    this.#cursor = arena.adopt(Uint32Array.of(this.#window.byteOffset));
    this.#scratch = arena.allocate(Float32Array, BLOCK_ROWS * 64).byteOffset;
    this.#start = header.dataOffset;
  }

  /** Moves on to `element`. The function that it gives reads the next `count` records, a block at most, into rows. */
  columns(element: PlyElement, columns: PlyColumn[], rowBytes: number): (count: number, rows: number) => void {
    this.#skipTo(element);
    const size = fixedSize(this.header, element);
    const wanted = element.properties.filter((property) => columns.some((column) => column.property === property));
    const inPlace = size !== null && size * BLOCK_ROWS <= WINDOW_BYTES;
    const stored = columns.map(({ property, shift, ...column }): Column => {
      if (!property) return { ...column, type: 'none', offset: 0 };
      return inPlace
        ? { ...column, ...locate(element, property), ...(shift && { bias: shift }) }
        : { ...column, type: 'float', offset: 4 * wanted.indexOf(property) };
    });
    const bigEndian = inPlace && this.header.encoding === 'binary_big_endian';
    const read = compileColumns(this.arena, stored, {
      recordBytes: inPlace ? size : 4 * wanted.length,
      rowBytes,
      bigEndian,
    });
    if (inPlace) return (count, rows) => read(this.#take(element, count * size), count, rows);
    const walk = this.#walker(element, wanted, columns);
    return (count, rows) => {
      walk(count, this.#scratch);
      read(this.#scratch, count, rows);
    };
  }

  /** Moves on to `element`, and reads one list of each of its records. `target` needs room for one more. */
  lists(element: PlyElement, list: PlyProperty, target: number): void {
    this.#skipTo(element);
    this.#walker(element, [list])(element.count, target);
  }

  get #position(): number {
    return this.#start + this.#cursor[0] - this.#window.byteOffset;
  }

  #skipTo(wanted: PlyElement): void {
    const index = this.header.elements.indexOf(wanted);
    for (const element of this.header.elements.slice(this.#nextElement, index)) {
      const size = fixedSize(this.header, element);
      if (size !== null) this.#moveWindow(this.#position + element.count * size, 0);
      else if (element.count * element.properties.length > 0) this.#walker(element, [])(element.count, this.#scratch);
    }
    this.#nextElement = index + 1;
  }

  #moveWindow(position: number, most: number): void {
    this.#start = position;
    this.#cursor[0] = this.#window.byteOffset;
    this.#length = Math.max(0, Math.min(most, this.file.size - position));
    this.file.readSync(this.#window.subarray(0, this.#length), position);
    // The last line may lack its end.
    if (this.header.encoding === 'ascii' && this.#length < most) this.#window[this.#length++] = 10;
    this.#window[this.#length] = 0;
  }

  /** The address of the next `length` bytes. */
  #take(element: PlyElement, length: number): number {
    this.#moveWindow(this.#position, length);
    if (this.#length < length) throw endsWithin(element);
    this.#cursor[0] += length;
    return this.#window.byteOffset;
  }

  /** A function that reads `count` records one value at a time, and stores those that are wanted side by side. */
  #walker(
    element: PlyElement,
    wanted: PlyProperty[],
    columns: PlyColumn[] = [],
  ): (count: number, target: number) => void {
    const plan = Buffer.alloc(8 * element.properties.length);
    for (const [index, property] of element.properties.entries()) {
      const lengthType = property.lengthType ? TYPE_NUMBERS.indexOf(property.lengthType) : NO_LIST;
      plan.set([TYPE_NUMBERS.indexOf(property.type), lengthType, Number(wanted.includes(property))], 8 * index);
      plan.writeFloatLE(columns.find((column) => column.property === property)?.shift ?? 0, 8 * index + 4);
    }
    const properties = this.arena.adopt(plan).byteOffset;
    const wantedBytes = wanted.reduce((sum, { lengthType }) => sum + (lengthType ? 4 * LIST_WORDS : 4), 0);
    const encoding = ENCODING_NUMBERS[this.header.encoding];
    const readSome = (most: number, target: number): number => {
      const end = this.#window.byteOffset + this.#length;
      return this.arena.kernels.readPlyRecords(
        this.#cursor.byteOffset,
        end,
        encoding,
        properties,
        element.properties.length,
        Math.min(most, WINDOW_BYTES),
        target,
      );
    };
    return (count, target) => {
      for (let done = 0, refilled = false; done < count; ) {
        const read = readSome(count - done, target + done * wantedBytes);
        if (read < 0 || (read === 0 && refilled && this.#length === WINDOW_BYTES)) {
          const cause = `The "${element.name.slice(0, 40)}" record at byte ${this.#position} does not fit the PLY's header`;
          throw new AssetError('bad-ply', `${cause}. Export the file again.`);
        }
        if (read === 0 && refilled) throw endsWithin(element);
        done += read;
        refilled = read === 0;
        if (refilled) this.#moveWindow(this.#position, WINDOW_BYTES);
      }
    };
  }
}
