import { changeSplats } from '../../../capture/changes.ts';
import { withoutFloaters } from '../../../capture/floaters/floaters.ts';
import type { SplatJobOptions } from '../../../capture/options.ts';
import { subjectOf } from '../../../capture/subject/subject.ts';
import { thinSplats } from '../../../capture/thin.ts';
import type { ReadContext } from '../../../core/context.ts';
import { plainRowsOf } from '../../../data/splat/plain-rows.ts';
import { memorySource, type SplatSource } from '../../../data/splat/source.ts';
import { spatialOrder } from '../../../data/splat/spatial-index.ts';
import { readShapes } from '../../../data/splat/table.ts';
import { decodeSplats, encodeSplats, type Splats } from '../../../library/splats.ts';
import { sampleCaptureRows } from '../../samples/capture.ts';
import { CAPTURE_FORMATS } from '../../samples/capture-formats/index.ts';
import type { BenchCase, PreparedCase } from '../case.ts';

const COUNT = 2 ** 12;
/** Where there is no file to generate, copies of the sample cost nothing. */
const COPIES = 8;

let sample: Float32Array | undefined;

function sampleSplats(copies: number): Splats {
  sample ??= sampleCaptureRows(COUNT);
  const rows = new Float32Array(copies * sample.length);
  for (let start = 0; start < rows.length; start += sample.length) rows.set(sample, start);
  return { rows, shDegree: 3 };
}

const decoding = (format: string): BenchCase => ({
  name: `decode/${format}`,
  async prepare() {
    const file = await CAPTURE_FORMATS[format](sampleSplats(1));
    return {
      run: () => decodeSplats(file),
      bytes: (await decodeSplats(file)).rows.byteLength,
      item: 'splats',
      items: COUNT,
    };
  },
});

function onSample(name: string, work: (splats: Splats) => unknown): BenchCase {
  function prepare(): PreparedCase {
    const splats = sampleSplats(COPIES);
    return { run: () => work(splats), bytes: splats.rows.byteLength, item: 'splats', items: COPIES * COUNT };
  }
  return { name, prepare };
}

/** A source in memory asks nothing of its context. */
const NO_CONTEXT = {} as ReadContext;

const working = (name: string, work: (source: SplatSource) => unknown): BenchCase =>
  onSample(`kernel/${name}`, ({ rows, shDegree }) => work(memorySource(rows, shDegree)));

const changing = (name: string, options: SplatJobOptions): BenchCase =>
  working(name, (source) => plainRowsOf(changeSplats(source, options), 0, NO_CONTEXT));

export const cases: BenchCase[] = [
  ...Object.keys(CAPTURE_FORMATS).map(decoding),
  ...(['ply', 'compressed-ply', 'spz', 'spz-4', 'sog', 'splat'] as const).map((format) =>
    onSample(`encode/${format}`, (splats) => encodeSplats(splats, format)),
  ),
  changing('splat-turn', { rotate: [10, 20, 30] }),
  changing('splat-crop', { crop: { min: [0, -9, -9], max: [9, 9, 9] } }),
  working('splat-order', async (source) => spatialOrder(await readShapes(source, 0, NO_CONTEXT))),
  working('splat-subject', (source) => subjectOf(source, NO_CONTEXT)),
  working('splat-floaters', (source) => withoutFloaters(source, NO_CONTEXT)),
  working('splat-thin', (source) => thinSplats(source, source.count / 4, 0, NO_CONTEXT)),
];
