import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases } from '../../src/cli/bench/cases/trails.ts';
import { sampleYarnJson } from '../../src/cli/samples/drawing.ts';
import { decodeQvPenJson } from '../../src/formats/strokes/qvpen-json.ts';
import { execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const SIZES = [1_000, 100_000, 250_000, 500_000, 1_000_000];

async function timeCodecs(): Promise<void> {
  for (const { name, prepare } of cases) {
    const { run, items } = await prepare();
    const { ms } = await race({ ms: async () => run() }, { rounds: 101 });
    printFigure(name, items / ms / 1e3, 'million segments/s');
  }
  // Every reader of QvPen's JSON starts with a general parser.
  const compact = sampleYarnJson(200_000);
  const indented = Buffer.from(JSON.stringify(JSON.parse(new TextDecoder().decode(compact)), null, 2));
  for (const [form, json] of Object.entries({ compact, indented })) {
    const { ours, parse } = await race(
      { ours: async () => decodeQvPenJson(json), parse: async () => JSON.parse(new TextDecoder().decode(json)) },
      { rounds: 15 },
    );
    printFigure(`${form} JSON, against JSON.parse alone`, parse / ours, 'x');
  }
}

async function timeScaling(scratch: string): Promise<void> {
  const [input, out] = [join(scratch, 'yarn.json'), join(scratch, 'out')];
  const reset = (): void => rmSync(out, { recursive: true, force: true });
  for (const points of SIZES) {
    writeFileSync(input, sampleYarnJson(points));
    for (const output of ['trail', 'png']) {
      const command = vrkiln('convert', input, '--to', output, '--out', out);
      const { ms } = await race({ ms: () => execute(command) }, { rounds: output === 'png' ? 1 : 3, reset });
      reset();
      printFigure(`${points} points to ${output}, whole process`, ms, 'ms');
      printFigure('  peak memory', await peakMegabytes(command), 'MB');
    }
  }
}

export const suite: Suite = {
  options: {},
  async run({ scratch }) {
    await timeCodecs();
    await timeScaling(scratch);
  },
};
