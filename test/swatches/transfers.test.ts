import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { setSpareCore } from '../../src/core/overlap.ts';
import { FreshPages } from '../../src/data/splat/fresh-pages.ts';
import { pack } from './pack.ts';

test.after(() => setSpareCore(true));

async function filesOf(splats) {
  const { box } = await pack(sampleCapturePly(splats), { sh: true }, { minOpacity: 0 });
  return ['image.asset', 'order.asset', 'sh.asset', 'quads.ply'].map((name) => readFileSync(box.path(`a.${name}`)));
}

test('lent room lies inside its array, past the rows that may be kept, and is lent once', () => {
  const [chunkBytes, rows] = [400, 500];
  const property = fc.property(fc.array(fc.nat(20), { minLength: 1, maxLength: 60 }), (steps) => {
    const fillings = [8, 12].map((rowBytes) => ({ array: new Uint8Array(rows * rowBytes), rowBytes }));
    const pages = new FreshPages(fillings);
    let [reached, loans] = [0, 0];
    for (const step of steps) {
      reached += step;
      const room = pages.lend(chunkBytes, reached);
      if (!room) continue;
      const { rowBytes } = fillings.find(({ array }) => array.buffer === room.buffer);
      assert.ok(room.byteOffset >= reached * rowBytes);
      assert.is(room.byteLength, chunkBytes);
      assert.ok(room.every((value) => value === 0));
      room.fill(1);
      loans++;
    }
    assert.ok(loans > 0);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a capture of many chunks gives the same files with and without a spare core', async () => {
  function filesWith(hasSpareCore) {
    setSpareCore(hasSpareCore);
    return filesOf(100_000);
  }
  const [overlapped, alone] = [await filesWith(true), await filesWith(false)];
  for (const [index, bytes] of overlapped.entries()) assert.ok(bytes.equals(alone[index]));
});

test('a capture gives the same files in the arena that a larger one has left', async () => {
  const before = await filesOf(20_000);
  await filesOf(150_000);
  for (const [index, bytes] of (await filesOf(20_000)).entries()) assert.ok(bytes.equals(before[index]));
});

test.run();
