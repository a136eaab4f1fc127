import type { ReadContext } from '../../core/context.ts';
import { GRID_STEPS, HALF_SIZE, OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import { inSlices, type SwatchArena } from '../../kernels/swatch.ts';
import { LEAST_HALF_SIZE, type Part } from './part.ts';
import { HARMONICS_BYTES, type Swatches } from './swatches.ts';

export const PIXEL_BYTES = 16;

const BLOCK_ROW_BYTES = HARMONICS_BYTES / 4;
const KEY_VALUES = 65536;
/** Leaves the 6 bits that tell 64 slabs apart. */
const SLAB_SHIFT = 10;

/** Room for sorting a part of up to so many splats. Parts take turns with it. */
export interface SortSpace {
  keys: Uint16Array;
  bins: Uint32Array;
  sorted: Uint32Array;
  reversed: Uint32Array;
}

export function allocateSortSpace({ arena }: Swatches, mostSplats: number): SortSpace {
  return {
    keys: arena.allocate(Uint16Array, 3 * mostSplats),
    bins: arena.allocate(Uint32Array, KEY_VALUES),
    sorted: arena.allocate(Uint32Array, mostSplats),
    reversed: arena.allocate(Uint32Array, mostSplats + 16),
  };
}

/** A sort by `key >> shift`, of `values` or else of the keys' indices. */
interface Sorting {
  keys: Uint16Array;
  shift?: number;
  values?: Uint32Array;
}

function sortByKey({ kernels }: SwatchArena, sorting: Sorting, bins: Uint32Array, target: Uint32Array): void {
  const { keys, shift = 0, values } = sorting;
  const binCount = KEY_VALUES >> shift;
  bins.fill(0, 0, binCount);
  inSlices(keys.length, (first, length) =>
    kernels.countKeys(keys.byteOffset + 2 * first, length, shift, bins.byteOffset),
  );
  kernels.placeBins(bins.byteOffset, binCount, target.byteOffset);
  inSlices(keys.length, (first, length) =>
    kernels.fileByKey(keys.byteOffset, first, length, shift, values?.byteOffset ?? 0, bins.byteOffset),
  );
}

/** Makes any stretch of a part's textures on demand, so that none has to exist whole. */
export class PartEncoder {
  readonly #frame: number;

  constructor(
    readonly swatches: Swatches,
    readonly part: Part,
    private readonly context: Pick<ReadContext, 'stage'>,
  ) {
    const { center, extent, customScale } = part.frame;
    const leastLogSize = Math.log((LEAST_HALF_SIZE * customScale * extent) / OBJECT_WIDTH / HALF_SIZE);
    const frame = swatches.arena.zeros(Float32Array, 12);
    frame.set(center);
    this.#frame = frame.fill(GRID_STEPS / extent, 4, 7).fill(leastLogSize, 8, 11).byteOffset;
  }

  /** Stores the splats along the Morton curve, so that neighbours in the textures are alike. */
  arrangeInMortonOrder({ keys, bins, sorted }: SortSpace): void {
    const { arena, records } = this.swatches;
    const { members } = this.part;
    const sortFromBit = (bit: number, values: Uint32Array, target: Uint32Array): void => {
      inSlices(members.length, (first, length) => {
        const [slice, sliceKeys] = [values.byteOffset + 4 * first, keys.byteOffset + 2 * first];
        arena.kernels.mortonKeys(records.byteOffset, slice, length, this.#frame, bit, sliceKeys);
      });
      sortByKey(arena, { keys: keys.subarray(0, members.length), values }, bins, target);
    };
    this.context.stage('sort', () => {
      sortFromBit(0, members, sorted);
      sortFromBit(16, sorted, members);
    });
  }

  /** Writes the pixels of `count` splats from `first` on. */
  encodeImage(first: number, count: number, target: Uint8Array): void {
    const { arena, records } = this.swatches;
    const members = this.part.members.byteOffset + 4 * first;
    arena.kernels.encodeImage(records.byteOffset, members, count, this.#frame, target.byteOffset);
  }

  /** Writes the splats' 4 x 4 blocks side by side, in rows of `columns` blocks. With 1, each block lies whole. */
  encodeHarmonics(first: number, count: number, columns: number, target: Uint8Array): void {
    const { arena, harmonics } = this.swatches;
    if (!harmonics) throw new Error('These swatches were read without their harmonics.');
    const { members, frame } = this.part;
    const [held, peaks] = [harmonics.bytes.byteOffset, harmonics.peaks.byteOffset];
    // One column needs only one call.
    const [perCall, splatStride] = columns === 1 ? [count, HARMONICS_BYTES] : [columns, BLOCK_ROW_BYTES];
    for (let done = 0; done < count; done += perCall) {
      const [slice, length] = [members.byteOffset + 4 * (first + done), Math.min(perCall, count - done)];
      const row = target.byteOffset + done * HARMONICS_BYTES;
      arena.kernels.encodeHarmonics(
        held,
        peaks,
        slice,
        length,
        frame.shImpact,
        row,
        splatStride,
        columns * BLOCK_ROW_BYTES,
      );
    }
  }

  /** The six cardinal sorts, each valid until the next. Indices rise within each slab, or else among ties. */
  *cardinalSorts({ keys, bins, sorted, reversed }: SortSpace, inSlabs: boolean): Generator<Uint32Array> {
    const { arena, records } = this.swatches;
    const { byteOffset, length: count } = this.part.members;
    inSlices(count, (first, length) => {
      const [slice, sliceKeys] = [byteOffset + 4 * first, keys.byteOffset + 2 * first];
      arena.kernels.axisKeys(records.byteOffset, slice, length, this.#frame, sliceKeys, 2 * count);
    });
    const shift = inSlabs ? SLAB_SHIFT : 0;
    const block = sorted.subarray(0, count);
    for (const axis of [0, 1, 2]) {
      const sorting = { keys: keys.subarray(axis * count, (axis + 1) * count), shift };
      this.context.stage('sort', () => sortByKey(arena, sorting, bins, block));
      yield block;
      arena.kernels.reverseRuns(bins.byteOffset, KEY_VALUES >> shift, block.byteOffset, reversed.byteOffset);
      yield reversed.subarray(0, count);
    }
  }
}
