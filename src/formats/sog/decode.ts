import { AssetError } from '../../core/errors.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { coefficientCount, type SplatCursor, type SplatSource } from '../../data/splat/source.ts';
import type { JsonFields } from '../json-fields.ts';
import { Block, MAX_UNPACKED_BYTES, plainSource, type Step, withLighter } from '../splat-rows/blocks.ts';
import { COLOR, SCALE } from '../splat-rows/columns.ts';
import { ENTRIES_A_ROW, parseSogMeta, type SogMeta } from './meta.ts';
import { openTexture, type Pixels, type Size, type Texture } from './texture.ts';

const MAX_ENTRIES = 2 ** 18;
/** Six images of four bytes. */
const UNPACKED_BYTES_A_SPLAT = 24;

/** A palette's width tells its degree. */
const degreeOf = ({ width }: Size): number => Math.sqrt(width / ENTRIES_A_ROW + 1) - 1;

const windowOn = (block: Block, { pixels, channels }: Pixels): ReturnType<Block['window']> =>
  block.window(pixels, channels);

function positionStep(block: Block, low: Pixels, high: Pixels, { least, greatest }: SogMeta['positions']): Step {
  const { arena, rows, rowBytes } = block;
  const steps = least.map((start, axis) => (greatest[axis] - start) / 65535);
  const range = arena.adopt(Float32Array.of(...least, 0, ...steps, 0)).byteOffset;
  const [loadLow, loadHigh] = [windowOn(block, low), windowOn(block, high)];
  return (first, count) =>
    arena.kernels.decodeSogPositions(
      loadLow(first, count),
      low.channels,
      loadHigh(first, count),
      high.channels,
      range,
      count,
      rows,
      rowBytes,
    );
}

/** Fills four columns from `column` on, however many tables there are. */
function lookUpStep(block: Block, image: Pixels, tables: number[][], column: number): Step {
  const { arena, rows, rowBytes } = block;
  const values = arena.allocate(Float32Array, 4 * 256);
  values.set(tables.flat());
  const load = windowOn(block, image);
  return (first, count) =>
    arena.kernels.lookUpPixels(
      load(first, count),
      image.channels,
      values.byteOffset,
      count,
      rows + 4 * column,
      rowBytes,
    );
}

function rotationStep(block: Block, image: Pixels, version: number): Step {
  const load = windowOn(block, image);
  return (first, count) =>
    block.arena.kernels.decodeSogRotations(
      load(first, count),
      image.channels,
      version > 2,
      count,
      block.rows,
      block.rowBytes,
    );
}

function harmonicsStep(block: Block, labels: Pixels, palette: Pixels, meta: SogMeta, shDegree: number): Step {
  const { arena, rows, rowBytes } = block;
  const record = Uint32Array.of(
    arena.adopt(palette.pixels).byteOffset,
    palette.channels,
    palette.height * ENTRIES_A_ROW,
    palette.width / ENTRIES_A_ROW,
    coefficientCount(shDegree),
    meta.version > 2 ? 0xffffff : 0xffff,
    arena.adopt(Float32Array.from(meta.harmonics?.table ?? [])).byteOffset,
  );
  const address = arena.adopt(record).byteOffset;
  const load = windowOn(block, labels);
  return (first, count) =>
    arena.kernels.decodeSogHarmonics(load(first, count), labels.channels, address, count, rows, rowBytes);
}

async function openRows(meta: SogMeta, textures: Texture[], shDegree: number): Promise<SplatCursor> {
  const [low, high, scales, rotations, colors, labels, palette] = await Promise.all(
    textures.map((texture) => texture.decode()),
  );
  const block = new Block(shDegree, palette?.pixels.length);
  return block.cursor(meta.count, [
    positionStep(block, low, high, meta.positions),
    lookUpStep(block, scales, meta.scales.tables, SCALE[0]),
    rotationStep(block, rotations, meta.version),
    lookUpStep(block, colors, meta.colors.tables, COLOR[0]),
    ...(shDegree > 0 ? [harmonicsStep(block, labels, palette, meta, shDegree)] : []),
  ]);
}

/** PlayCanvas's SOG, versions 1 to 3, from its `meta.json` and a way to the images that it names. */
export function decodeSog(json: JsonFields, readImage: (name: string) => Buffer): SplatSource {
  const meta = parseSogMeta(json);
  const { count, positions, scales, rotations, colors, harmonics } = meta;
  if (count * UNPACKED_BYTES_A_SPLAT > MAX_UNPACKED_BYTES) {
    throw new AssetError('too-large', `The SOG unpacks to more than ${MAX_UNPACKED_BYTES / 1e9} GB. Split it.`);
  }
  expectMemory('sog', count * UNPACKED_BYTES_A_SPLAT);
  const perSplat = (name: string): Texture =>
    openTexture(
      name,
      readImage(name),
      ({ width, height }) => width * height >= count && width * height <= 2 * count + 2 ** 22,
    );
  const textures = [...positions.files, scales.file, rotations, colors.file].map(perSplat);
  if (harmonics) {
    const fits = (header: Size): boolean =>
      [1, 2, 3, 4].includes(degreeOf(header)) && header.height * ENTRIES_A_ROW <= MAX_ENTRIES;
    textures.push(perSplat(harmonics.labels), openTexture(harmonics.palette, readImage(harmonics.palette), fits));
  }
  return withLighter(harmonics ? Math.min(degreeOf(textures[6]), 3) : 0, (shDegree) => ({
    ...plainSource('sog', count, shDegree, () =>
      openRows(meta, shDegree > 0 ? textures : textures.slice(0, 5), shDegree),
    ),
    antialiased: meta.antialiased,
  }));
}
