import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { pack } from './pack.ts';

function tool(name, ...args) {
  const { status, stdout } = spawnSync(process.execPath, [shared(`tools/${name}.mjs`), ...args], { encoding: 'utf8' });
  assert.is(status, 0, stdout);
}

async function check(ply, compact) {
  const { box, sidecar, stats } = await pack(ply, { sh: true, compact });
  tool('check-slapsplat', box.path('in.ply'), sidecar, ...(compact ? ['--slabs', '64'] : []));
  return stats;
}

for (const [name, parts] of Object.entries({ 'brush-leica': 1, 'brush-yashica': 2, 'inria-pc_short': 1 })) {
  withShared(test)(`${name} passes the independent checker, in ${parts}`, async () => {
    for (const compact of [false, true]) {
      assert.is((await check(readFileSync(shared(`corpus/splats/${name}.ply`)), compact)).parts, parts);
    }
  });
}

withShared(test)('so do a tiling and the sample capture', async () => {
  const box = sandbox();
  tool('tile-splats', shared('corpus/splats/brush-leica.ply'), '30000', box.path('tiled.ply'));
  assert.is((await check(box.read('tiled.ply'), false)).parts, 1);
  assert.is((await check(sampleCapturePly(5000), true)).parts, 1);
});

withShared(test)('the download estimate is within a tenth of what LZMA makes of a real capture', async () => {
  const ply = readFileSync(shared('corpus/splats/brush-leica.ply'));
  // Bytes a splat, measured with `xz --format=lzma`.
  for (const [options, measured] of [
    [{}, 23.7],
    [{ compact: true }, 14.3],
    [{ sh: true }, 61.5],
  ]) {
    const { stats } = await pack(ply, options);
    assert.ok(Math.abs(stats.downloadBytes / stats.kept / measured - 1) < 0.1);
  }
});

test.run();
