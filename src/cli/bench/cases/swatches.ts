import { type AssetBuffers, allocateAssetBuffers, PartAssets } from '../../../capture/slapsplat/part-assets.ts';
import { wholeGroup } from '../../../capture/swatch/group.ts';
import { fitPart } from '../../../capture/swatch/part.ts';
import { PartEncoder, PIXEL_BYTES } from '../../../capture/swatch/part-encoder.ts';
import { splitForPrecision } from '../../../capture/swatch/split.ts';
import { HARMONICS_BYTES, readSwatches, type Swatches } from '../../../capture/swatch/swatches.ts';
import { writeQuads } from '../../../capture/swatch/write-quads.ts';
import type { OutputFile, ReadContext } from '../../../core/context.ts';
import { scanBytes, scanSplats } from '../../../data/splat/scan.ts';
import { type Capture, memorySource, plainLayout } from '../../../data/splat/source.ts';
import { openSwatchKernels } from '../../../kernels/swatch.ts';
import { writeAsset } from '../../../unity/write/asset.ts';
import { sampleCaptureRows } from '../../samples/capture.ts';
import type { BenchCase, PreparedCase } from '../case.ts';

const DISTINCT_SPLATS = 2 ** 12;
const SPLATS = 2 ** 17;
const CHUNK_SPLATS = 2 ** 12;
const { stride, position } = plainLayout(3);
const ROW_BYTES = 4 * stride;

/** A source in memory reads no file. */
const NO_CONTEXT = { stage: (_name, work) => work() } as ReadContext;
const NOWHERE: OutputFile = { write: async () => {} };

let shared: Capture | undefined;

/** Copies of a small capture, each a little way from the last. */
function capture(): Capture {
  if (shared) return shared;
  const distinct = sampleCaptureRows(DISTINCT_SPLATS);
  const rows = new Float32Array(SPLATS * stride);
  for (let start = 0; start < rows.length; start += distinct.length) rows.set(distinct, start);
  for (let splat = 0; splat < SPLATS; splat++) {
    rows[splat * stride + position[splat % 3]] += Math.floor(splat / DISTINCT_SPLATS) / 50;
  }
  shared = { ...memorySource(rows, 3), minOpacity: undefined };
  return shared;
}

/** A pass includes the copy of its rows into the arena, which stands for the read of a file. */
function passing(name: string, pass: (source: Capture) => Promise<unknown>): BenchCase {
  function prepare(): PreparedCase {
    const source = capture();
    return { run: () => pass(source), bytes: SPLATS * ROW_BYTES, item: 'splats', items: SPLATS };
  }
  return { name, prepare };
}

async function survey(source: Capture): Promise<void> {
  using arena = openSwatchKernels(scanBytes(source));
  await scanSplats(source, 0.3, arena, NO_CONTEXT);
}

async function reduce(source: Capture, harmonics: boolean): Promise<void> {
  using _ = await readSwatches(source, { harmonics, rotations: false }, NO_CONTEXT);
}

interface Bench {
  swatches: Swatches;
  encoder: PartEncoder;
  buffers: AssetBuffers;
}

function packing(name: string, bytesPerSplat: number, work: (bench: Bench) => unknown): BenchCase {
  async function prepare(): Promise<PreparedCase> {
    const swatches = await readSwatches(capture(), { harmonics: true, rotations: true }, NO_CONTEXT);
    const encoder = new PartEncoder(swatches, fitPart(swatches, wholeGroup(swatches), true), NO_CONTEXT);
    const bench = { swatches, encoder, buffers: allocateAssetBuffers(swatches, swatches.count) };
    async function run(): Promise<void> {
      using _ = swatches.arena.scope();
      await work(bench);
    }
    return {
      run,
      bytes: bytesPerSplat * swatches.count,
      item: 'splats',
      items: swatches.count,
      dispose: swatches[Symbol.dispose],
    };
  }
  return { name, prepare };
}

function inChunks({ count }: Swatches, encode: (first: number, length: number) => void): void {
  for (let first = 0; first < count; first += CHUNK_SPLATS) encode(first, Math.min(CHUNK_SPLATS, count - first));
}

async function writeAssets({ encoder, buffers }: Bench): Promise<void> {
  const assets = new PartAssets(encoder, buffers, true);
  for (const asset of [
    assets.image('image'),
    assets.mesh('mesh'),
    assets.order('order', false),
    assets.harmonics('sh'),
  ]) {
    await writeAsset(NOWHERE, asset);
  }
}

export const cases: BenchCase[] = [
  passing('kernel/splat-cull-and-bounds', survey),
  passing('kernel/splat-swatches', (source) => reduce(source, false)),
  passing('kernel/splat-swatches-with-harmonics', (source) => reduce(source, true)),
  packing('kernel/splat-fit-parts', 32, ({ swatches }) =>
    splitForPrecision(swatches, true).map((group) => fitPart(swatches, group, true)),
  ),
  packing('kernel/splat-image', PIXEL_BYTES, ({ swatches, encoder, buffers }) =>
    inChunks(swatches, (first, length) => encoder.encodeImage(first, length, buffers.piece)),
  ),
  packing('kernel/splat-harmonics', HARMONICS_BYTES, ({ swatches, encoder, buffers }) =>
    inChunks(swatches, (first, length) => encoder.encodeHarmonics(first, length, 1024, buffers.piece)),
  ),
  packing('kernel/splat-cardinal-sorts', 24, ({ encoder, buffers }) => [
    ...encoder.cardinalSorts(buffers.sorting, false),
  ]),
  packing('kernel/splat-slab-sorts', 24, ({ encoder, buffers }) => [...encoder.cardinalSorts(buffers.sorting, true)]),
  packing('kernel/splat-morton-order', 4, ({ encoder, buffers }) => encoder.arrangeInMortonOrder(buffers.sorting)),
  packing('encode/quads', 113, ({ swatches }) => writeQuads(NOWHERE, swatches, [0, 0, 0])),
  packing('encode/slapsplat', 2 * (PIXEL_BYTES + 2 + 24 + HARMONICS_BYTES), writeAssets),
];
