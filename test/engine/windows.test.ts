// Windows cannot run here, so each of its failures is injected by `faults.cjs`.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, library, reportOf, splatJob, statuses, withFaults } from '../support/library.ts';

const quadsOnly = { manifest: splatJob('[quads]') };
const under = (faults) => ({ env: { ...withFaults.env, ...faults } });

test('the main thread holds each DLL before a worker ends, and the report is saved first', async () => {
  const { code, stderr } = await library(['a', 'b'], quadsOnly).begin([], under({ FAULT_PLATFORM: 'win32' })).done;
  assert.is(code, 0, stderr);
  assert.match(stderr, /main loads xxhash.*main loads sharp.*a worker ends after the report/s);
  assert.not.match(stderr, 'before the report');
});

test('without the Visual C++ Redistributable, each command says how to get it', async () => {
  const box = library(['a', 'b'], quadsOnly);
  const faults = under({ FAULT_PLATFORM: 'win32', FAULT_NO_DLL: '1', VRKILN_ADAPTER: 'none' });
  for (const args of [
    ['run', 'vrkiln.yaml'],
    ['run', 'vrkiln.yaml', '--shard', '1/2'],
    ['inspect', 'captures/a.ply'],
    ['doctor'],
  ]) {
    const { code, stdout, stderr } = await box.start(args, faults).done;
    assert.is(code, 1);
    assert.match(
      stdout + stderr,
      /xxhash library does not load \(The specified module could not be found\)\. Install the Microsoft Visual C\+\+ Redistributable: https/,
    );
    assert.not.match(stderr, /^\s+at /m);
  }
});

test('a RAM disk, which has no native real paths, works like any other', async () => {
  const box = library(['a', 'sub/b'], quadsOnly);
  const faults = under({ FAULT_RAM_DISK: '1' });
  await box.begin([], faults).done;
  box.write('captures/a.ply', capture(300, 4));
  assert.equal(statuses(await reportOf(box.begin([], faults))), { a: 'built', b: 'cached' });
});

test.run();
