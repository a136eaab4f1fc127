import type { ReadContext } from '../../core/context.ts';
import { chunkRows, columnsOf, type Survey, scanBytes, scanSplats } from '../../data/splat/scan.ts';
import { type Capture, type SplatSource, withoutHarmonics } from '../../data/splat/source.ts';
import { openSwatchKernels, type SwatchArena } from '../../kernels/swatch.ts';

/** Floats in one swatch's record, laid out in `assembly/swatch/record.ts`. */
export const SWATCH_FLOATS = 8;
export const HARMONICS_BYTES = 48;

const DEFAULT_MIN_OPACITY = 0.3;
/** Members, keys and two sorted blocks. The slapsplat output and a picture each need them. */
const SORTING_BYTES_PER_SPLAT = 4 + 6 + 8;
/** V8 counts untouched room too, and from 32 MB on it would collect garbage in the middle of a small job. */
const WORKING_BYTES = 2 ** 22;

/** The data beyond positions, shapes and colours that a pass should keep. */
export interface SwatchNeeds {
  harmonics: boolean;
  /** Exact rotations, for quads. */
  rotations: boolean;
}

/** A capture's opaque splats, reduced to what packing needs, in an arena with room for that work. */
export interface Swatches extends Disposable {
  arena: SwatchArena;
  count: number;
  minOpacity: number;
  survey: Survey;
  records: Float32Array;
  rotations: Float32Array | null;
  harmonics: HeldHarmonics | null;
}

/** See `assembly/swatch/harmonics.ts`. */
interface HeldHarmonics {
  bytes: Int8Array;
  peaks: Float32Array;
}

type HoldHarmonics = (kept: Uint32Array, firstSwatch: number) => void;

/** For each byte of a splat's block, which of the 48 values that `holdHarmonics` loads it takes. */
function harmonicsPicks(places: number[]): Int8Array {
  const perChannel = places.length / 3;
  const lastVector = places.length - 4;
  return Int8Array.from({ length: HARMONICS_BYTES }, (_, byte) => {
    const coefficient = Math.floor(byte / 3);
    if (coefficient === 0 || coefficient > perChannel) return -1;
    const place = places[(byte % 3) * perChannel + coefficient - 1];
    return place < lastVector ? place : HARMONICS_BYTES - 4 + place - lastVector;
  });
}

function harmonicsHolder(source: SplatSource, arena: SwatchArena, { bytes, peaks }: HeldHarmonics): HoldHarmonics {
  const columns = source.layout.harmonics;
  const { length } = columns;
  const together = Math.max(...columns) - Math.min(...columns) === length - 1;
  const first = together ? Math.min(...columns) : 0;
  const picks = arena.adopt(harmonicsPicks(columns.map((column, index) => (together ? column - first : index))));
  const offsets = arena.adopt(Uint32Array.from(columns, (column) => 4 * column));
  const gathered = arena.allocate(Float32Array, together ? 0 : chunkRows(source) * length);
  const { kernels } = arena;
  return (kept, firstSwatch) => {
    if (!together) {
      kernels.gatherHarmonics(kept.byteOffset, kept.length, offsets.byteOffset, length, gathered.byteOffset);
    }
    kernels.holdHarmonics(
      kept.byteOffset,
      kept.length,
      4 * first,
      4 * (length - 4),
      picks.byteOffset,
      bytes.byteOffset + HARMONICS_BYTES * firstSwatch,
      peaks.byteOffset + 4 * firstSwatch,
    );
  };
}

/** Reads a capture once. Room is set aside for every splat, but only that of the kept ones is touched. */
export async function readSwatches(capture: Capture, needs: SwatchNeeds, context: ReadContext): Promise<Swatches> {
  const withHarmonics = needs.harmonics && capture.shDegree > 0;
  const source = withHarmonics ? capture : withoutHarmonics(capture);
  const heldBytes = 4 * SWATCH_FLOATS + (needs.rotations ? 16 : 0) + (withHarmonics ? HARMONICS_BYTES + 4 : 0);
  const bytesPerSplat = heldBytes + 2 * SORTING_BYTES_PER_SPLAT;
  const arena = openSwatchKernels((source.count + 4) * bytesPerSplat + 2 * scanBytes(source) + WORKING_BYTES);
  // Each array then starts about where it did for the largest capture so far, on pages that have been paid for.
  const room = source.count + 4 + Math.floor(arena.widen() / bytesPerSplat);
  try {
    const records = arena.allocate(Float32Array, SWATCH_FLOATS * room);
    const rotations = needs.rotations ? arena.allocate(Float32Array, 4 * room) : null;
    const harmonics = withHarmonics
      ? { bytes: arena.allocate(Int8Array, HARMONICS_BYTES * room), peaks: arena.allocate(Float32Array, room) }
      : null;
    const holdHarmonics = harmonics && harmonicsHolder(source, arena, harmonics);
    const columns = columnsOf(source.layout, arena).byteOffset;
    const minOpacity = capture.minOpacity ?? DEFAULT_MIN_OPACITY;

    let count = 0;
    const keep = (kept: Uint32Array): void => {
      const nextRecord = records.byteOffset + 4 * SWATCH_FLOATS * count;
      const nextRotation = rotations ? rotations.byteOffset + 16 * count : 0;
      arena.kernels.makeSwatches(kept.byteOffset, kept.length, columns, nextRecord, nextRotation);
      holdHarmonics?.(kept, count);
      count += kept.length;
    };
    // Sorting will take this room next, so its pages may as well be touched now.
    using _ = arena.scope();
    const working = arena.allocate(Uint8Array, SORTING_BYTES_PER_SPLAT * room);
    const fillings = [records, rotations, harmonics?.bytes, harmonics?.peaks, working].flatMap((array) =>
      array ? { array, rowBytes: array.byteLength / room } : [],
    );
    const survey = await scanSplats(source, minOpacity, arena, context, keep, fillings);
    const dispose = (): void => arena[Symbol.dispose]();
    return { arena, count, minOpacity, survey, records, rotations, harmonics, [Symbol.dispose]: dispose };
  } catch (error) {
    arena[Symbol.dispose]();
    throw error;
  }
}
