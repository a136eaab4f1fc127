import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Fuzzer } from './fuzzer.ts';
import { sampleSeeds } from './seeds.ts';

const MUTATIONS = 15;

test('every seed builds, and each of its mutations ends in a sound result or a clear error', async () => {
  const fuzzer = new Fuzzer();
  const faults = [];
  try {
    for (const seed of await sampleSeeds()) {
      const { refusal, fault } = await fuzzer.runSeed(seed);
      if (refusal || fault) faults.push(`${seed.name}, unchanged: ${refusal ?? fault}`);
      for (let number = 0; number < MUTATIONS; number++) {
        const { fault } = await fuzzer.runMutation(seed, number);
        if (fault) faults.push(`${seed.name}, mutation ${number}: ${fault}`);
      }
    }
  } finally {
    fuzzer.close();
  }
  assert.ok(faults.length === 0, `${faults.join('\n')}\n"npm run fuzz -- --seed 0 --only NAME" saves the files.`);
});

test.run();
