import { zipSync } from 'fflate';
import type { ReadContext } from '../../core/context.ts';
import { coefficientCount, type SplatSource } from '../../data/splat/source.ts';
import { loadSharp } from '../image/sharp.ts';
import { COLOR, SCALE } from '../splat-rows/columns.ts';
import { type Encoded, type HeldRows, holdRows } from '../splat-rows/held-rows.ts';
import { CODEBOOK_BYTES, makeCodebook } from './codebook.ts';
import { ENTRIES_A_ROW } from './meta.ts';
import { MOST_ENTRIES, makePalette } from './palette.ts';

/** Every viewer reads it, and its rotations are finer than those of version 3. */
const VERSION = 2;
/** The least effort with which libwebp predicts pixels. More takes up to three times as long, and gains under 1%. */
const WEBP = { lossless: true, exact: true, effort: 1, quality: 25 };

/** Makes a SOG's images, each of which is encoded on another thread as soon as it is filled. */
class Images {
  readonly encoding = new Map<string, Promise<Buffer>>();

  constructor(private readonly held: HeldRows) {}

  /** An image with room for `count` pixels. */
  blank(count = this.held.count, width = 4 * Math.ceil(Math.sqrt(count) / 4)): { pixels: Uint32Array; width: number } {
    return { pixels: this.held.arena.allocate(Uint32Array, width * Math.ceil(count / width)), width };
  }

  /** The image's spare pixels repeat the last of its `count`. */
  add(name: string, { pixels, width }: ReturnType<Images['blank']>, count = this.held.count): string {
    pixels.fill(pixels[count - 1], count);
    const raw = { width, height: pixels.length / width, channels: 4 as const };
    const bytes = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.byteLength);
    const encoded = loadSharp()(bytes, { raw, limitInputPixels: false }).webp(WEBP).toBuffer();
    // Its failure is met when all are collected.
    encoded.catch(() => {});
    this.encoding.set(`${name}.webp`, encoded);
    return `${name}.webp`;
  }
}

function packShapes(held: HeldRows, images: Images, weights: number): object {
  const { arena, rows, rowBytes, count } = held;
  const { kernels } = arena;
  const listed = [rows, rowBytes, held.order.byteOffset, count] as const;
  const [low, high, rotations] = [images.blank(), images.blank(), images.blank()];
  const range = arena.allocate(Float32Array, 8);
  kernels.packSogPositions(...listed, range.byteOffset, low.pixels.byteOffset, high.pixels.byteOffset);
  const files = [images.add('means_l', low), images.add('means_u', high)];
  kernels.packSogRotations(...listed, rotations.pixels.byteOffset);
  const quats = { files: [images.add('quats', rotations)] };

  function coded(name: string, [column]: number[]): object {
    const isScale = column === SCALE[0];
    const { values, codes } = makeCodebook(arena, (bins) =>
      kernels.tallyValues(rows + 4 * column, rowBytes, count, 3, weights, isScale, bins),
    );
    const image = images.blank();
    kernels.packSogCodes(...listed, 4 * column, codes, !isScale, image.pixels.byteOffset);
    return { codebook: values, files: [images.add(name, image)] };
  }
  const means = { mins: [...range.subarray(0, 3)], maxs: [...range.subarray(4, 7)], files };
  return { means, scales: coded('scales', SCALE), quats, sh0: coded('sh0', COLOR) };
}

async function packHarmonics(held: HeldRows, images: Images, rowWeights: number, bands: number): Promise<object> {
  const { arena } = held;
  const { entries, weights, labels } = await makePalette(held, rowWeights);
  const labelled = images.blank();
  for (let at = 0; at < labels.length; at++) labelled.pixels[at] = labels[at] | 0xff000000;
  const labelsFile = images.add('shN_labels', labelled);

  const [count, coefficients] = [weights.length, coefficientCount(bands)];
  const { values, codes } = makeCodebook(arena, (bins) =>
    arena.kernels.tallyValues(
      entries.byteOffset,
      12 * coefficients,
      count,
      3 * coefficients,
      weights.byteOffset,
      false,
      bins,
    ),
  );
  const palette = images.blank(count * coefficients, ENTRIES_A_ROW * coefficients);
  arena.kernels.packSogPalette(entries.byteOffset, count, coefficients, codes, palette.pixels.byteOffset);
  return {
    count,
    bands,
    codebook: values,
    files: [images.add('shN_centroids', palette, count * coefficients), labelsFile],
  };
}

/** A `.sog` of the splats that are kept. */
export async function encodeSog(source: SplatSource, minOpacity: number, context: ReadContext): Promise<Encoded> {
  const { shDegree, antialiased } = source;
  const paletteBytes = Math.min(source.count + ENTRIES_A_ROW, MOST_ENTRIES) * (16 * coefficientCount(shDegree) + 4);
  const imageBytes = 4 * (source.count + Math.ceil(Math.sqrt(source.count)) + 4);
  using held = await holdRows(source, minOpacity, 8 * imageBytes + paletteBytes + 3 * CODEBOOK_BYTES, context);
  const { arena, rows, rowBytes, count } = held;
  const weights = arena.allocate(Float32Array, count).byteOffset;
  arena.kernels.weighRows(rows, rowBytes, count, weights);
  const images = new Images(held);
  try {
    const meta = {
      version: VERSION,
      asset: { generator: 'vrkiln' },
      count,
      ...(antialiased && { model: 'antialiased' }),
      ...packShapes(held, images, weights),
      ...(shDegree > 0 && { shN: await packHarmonics(held, images, weights, shDegree) }),
    };
    const files: Record<string, Uint8Array> = { 'meta.json': Buffer.from(JSON.stringify(meta)) };
    for (const [name, encoded] of images.encoding) files[name] = await encoded;
    return { pieces: [zipSync(files, { level: 0, mtime: '2025-01-01T12:00:00' })], kept: count };
  } finally {
    // Other threads may still be reading the arena.
    await Promise.allSettled(images.encoding.values());
  }
}
