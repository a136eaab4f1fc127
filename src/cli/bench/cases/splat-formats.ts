import { changeSplats } from '../../../capture/changes.ts';
import type { SplatJobOptions } from '../../../capture/options.ts';
import type { ReadContext } from '../../../core/context.ts';
import { plainRowsOf } from '../../../data/splat/plain-rows.ts';
import { memorySource } from '../../../data/splat/source.ts';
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
    return { run: () => decodeSplats(file), bytes: (await decodeSplats(file)).rows.byteLength, items: COUNT };
  },
});

function onSample(name: string, work: (splats: Splats) => unknown): BenchCase {
  function prepare(): PreparedCase {
    const splats = sampleSplats(COPIES);
    return { run: () => work(splats), bytes: splats.rows.byteLength, items: COPIES * COUNT };
  }
  return { name, prepare };
}

/** A source in memory asks nothing of its context. */
const changing = (name: string, options: SplatJobOptions): BenchCase =>
  onSample(`kernel/${name}`, ({ rows, shDegree }) =>
    plainRowsOf(changeSplats(memorySource(rows, shDegree), options), 0, {} as ReadContext),
  );

export const cases: BenchCase[] = [
  ...Object.keys(CAPTURE_FORMATS).map(decoding),
  ...(['ply', 'spz', 'splat'] as const).map((format) =>
    onSample(`encode/${format}`, (splats) => encodeSplats(splats, format)),
  ),
  changing('splat-turn', { rotate: [10, 20, 30] }),
  changing('splat-crop', { crop: { min: [0, -9, -9], max: [9, 9, 9] } }),
  changing('splat-limit', { maxSplats: COUNT }),
];
