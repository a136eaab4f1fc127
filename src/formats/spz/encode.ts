import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { columnsOf, scanBytes, scanSplats } from '../../data/splat/scan.ts';
import { coefficientCount, type SplatSource } from '../../data/splat/source.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import type { Encoded } from '../splat-rows/held-rows.ts';
import { nothingKept } from '../splat-rows/records.ts';
import { ANTIALIASED_FLAG, HARMONIC_SIGNS, HEADER_BYTES, MAGIC, streamWidths } from './format.ts';
import { DeflatedSection, joinAsGzip } from './parallel-gzip.ts';
import { joinAsZstd } from './zstd.ts';

/** The newest version that is plain gzip, which readers older than version 4 also take. */
const GZIP_VERSION = 3;
/** What the reference writer always uses: steps of a quarter of a millimetre, within 2 km. */
const USUAL_FRACTIONAL_BITS = 12;

/** The record that `encodeSpzHarmonics` reads. As in the reference writer, band 1 keeps five bits and the rest four. */
function harmonicsPlan({ layout, shDegree }: SplatSource, arena: CaptureArena): number {
  const coefficients = coefficientCount(shDegree);
  const words = arena.zeros(Uint32Array, 12 * coefficients);
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  for (let byte = 0; byte < 3 * coefficients; byte++) {
    const [index, channel] = [Math.floor(byte / 3), byte % 3];
    const step = index < 3 ? 8 : 16;
    const at = 12 * (byte >> 2) + (byte & 3);
    words[at] = 4 * layout.harmonics[channel * coefficients + index];
    floats[at + 4] = (HARMONIC_SIGNS[index] * 128) / step;
    floats[at + 8] = step;
  }
  return words.byteOffset;
}

/** More than usual for a capture under a unit across, and fewer where positions would not fit in 24 bits. */
function fractionalBitsFor(arena: CaptureArena, positions: number, count: number, context: ReadContext): number {
  const box = arena.allocate(Float32Array, 8);
  arena.kernels.measurePositions(positions, count, box.byteOffset);
  const [min, max] = [[...box.subarray(0, 3)], [...box.subarray(4, 7)]];
  const farthest = Math.max(...[...min, ...max].map(Math.abs));
  const extent = Math.max(...max.map((greatest, axis) => greatest - min[axis])) || 1;
  const wanted = USUAL_FRACTIONAL_BITS + Math.max(0, -Math.ceil(Math.log2(extent)));
  const fitting = Math.floor(Math.log2((2 ** 23 - 1) / farthest));
  const reach = `Splats lie up to ${farthest.toPrecision(3)} units from the origin`;
  const remedy = 'Use crop, translate or scale';
  if (fitting < 0) throw new AssetError('out-of-range', `${reach}, which SPZ cannot store. ${remedy}.`);
  if (fitting < USUAL_FRACTIONAL_BITS) {
    context.warn('coarse-positions', `${reach}, so SPZ stores positions in steps of ${2 ** -fitting}. ${remedy}.`);
  }
  return Math.min(wanted, fitting, 23);
}

function headerOf(
  { shDegree, antialiased }: SplatSource,
  version: number,
  count: number,
  fractionalBits: number,
): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  for (const [index, word] of [MAGIC, version, count].entries()) header.writeUInt32LE(word, 4 * index);
  header.set([shDegree, fractionalBits, antialiased ? ANTIALIASED_FLAG : 0], 12);
  return header;
}

/** The pieces of an SPZ file of the splats that are kept, and how many those are. */
export async function encodeSpz(
  source: SplatSource,
  minOpacity: number,
  context: ReadContext,
  version = GZIP_VERSION,
): Promise<Encoded> {
  const [positionBytes, ...widths] = streamWidths(version, source.shDegree);
  const splatBytes = widths.reduce((sum, width) => sum + width, 12);
  using arena = openCaptureKernels(scanBytes(source) + source.count * splatBytes + 4096);
  const { kernels } = arena;
  const columns = columnsOf(source.layout, arena).byteOffset;
  const plan = harmonicsPlan(source, arena);
  const positions = arena.allocate(Uint8Array, 12 * source.count + 16);
  const streams = widths.map((width) => arena.allocate(Uint8Array, width * source.count + 4));
  const sections = version === GZIP_VERSION ? streams.map((stream) => new DeflatedSection(stream, 'runs')) : [];

  let kept = 0;
  try {
    await scanSplats(source, minOpacity, arena, context, async ({ byteOffset, length }) => {
      const [alphas, colors, scales, rotations, harmonics] = streams.map(
        (stream, index) => stream.byteOffset + kept * widths[index],
      );
      kernels.encodeSpzRows(
        byteOffset,
        length,
        columns,
        positions.byteOffset + 12 * kept,
        alphas,
        colors,
        scales,
        rotations,
      );
      kernels.encodeSpzHarmonics(byteOffset, length, plan, widths[4], harmonics);
      kept += length;
      for (const [index, section] of sections.entries()) section.advance(kept * widths[index]);
    });
    if (kept === 0) throw nothingKept();

    const fractionalBits = fractionalBitsFor(arena, positions.byteOffset, kept, context);
    kernels.packFixedPoint(positions.byteOffset, 3 * kept, 2 ** fractionalBits);
    const header = headerOf(source, version, kept, fractionalBits);
    if (version > GZIP_VERSION) {
      const filled = [positions, ...streams].map((stream, index) =>
        stream.subarray(0, kept * [positionBytes, ...widths][index]),
      );
      return { pieces: await joinAsZstd(header, filled), kept };
    }
    sections.unshift(new DeflatedSection(header, 'runs'), new DeflatedSection(positions, 'repeats'));
    sections[0].advance(HEADER_BYTES);
    sections[1].advance(kept * positionBytes);
    return { pieces: await joinAsGzip(sections), kept };
  } finally {
    // Other threads may still be reading the arena.
    await Promise.allSettled(sections.flatMap(({ pieces }) => pieces));
  }
}
