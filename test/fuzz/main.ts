// npm run fuzz -- [--seconds N] [--seed S] [--only NAME] [files]
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { Fuzzer } from './fuzzer.ts';
import { sampleSeeds, seedOfFile } from './seeds.ts';

const FAILURES = 'fuzz-failures';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '60' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
  },
});

function save(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

const fuzzer = new Fuzzer();
const all = positionals.length > 0 ? [] : await sampleSeeds();
for (const path of positionals) all.push(await seedOfFile(path, fuzzer));
const turns = all.filter(({ name }) => name.match(values.only)).map((seed) => ({ seed, tried: 0, spentMs: 0 }));

if (turns.length === 0) throw new Error(`No seed matches. They are ${all.map(({ name }) => name).join(', ')}.`);

const totals = { built: 0, refused: 0, faults: 0 };
const seen = new Set();
for (const end = Date.now() + values.seconds * 1000; Date.now() < end; ) {
  // Each seed gets the same time, so that a slow one does not starve the others.
  const turn = turns.reduce((least, other) => (other.spentMs < least.spentMs ? other : least));
  const { seed } = turn;
  const number = values.seed * 1e6 + turn.tried++;
  const start = performance.now();
  const { fault, refusal, changed } = await fuzzer.runMutation(seed, number);
  turn.spentMs += performance.now() - start;
  totals[fault ? 'faults' : refusal ? 'refused' : 'built']++;
  const sort = fault && `${seed.name} ${fault.split('\n')[0].replace(/\d+/g, '')}`;
  if (!fault || seen.has(sort)) continue;
  seen.add(sort);
  const folder = join(FAILURES, `${seed.name}-${number}`);
  save(folder, { ...seed.files, ...changed, 'fault.txt': fault });
  console.log(
    `${join(folder, Object.keys(changed)[0])}\n  ${fault.split('\n').slice(0, 3).join('\n  ').slice(0, 400)}`,
  );
}
fuzzer.close();
console.log(`${turns.length} seeds: ${totals.built} built, ${totals.refused} refused, ${totals.faults} faults`);
process.exitCode = totals.faults > 0 ? 1 : 0;
