import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { run, UsageError } from 'vrkiln';
import { distFile } from '../../src/core/dist.ts';
import { library, statuses } from '../support/library.ts';
import { sandbox } from '../support/sandbox.ts';
import { exampleFiles, examples } from './examples.ts';

for (const [index, { code, prints }] of examples.entries()) {
  test(`example ${index + 1} of the manual prints what it says`, () => {
    const box = sandbox({ ...exampleFiles, 'example.mjs': transformSync(code, { loader: 'ts' }).code });
    mkdirSync(box.path('node_modules'));
    symlinkSync(distFile('..'), box.path('node_modules/vrkiln'), 'junction');
    const options = { cwd: box.path(), encoding: 'utf8', env: { ...process.env, FORCE_COLOR: '0' } };
    assert.is(execFileSync(process.execPath, ['example.mjs'], options), prints);
  });
}

test('an abort rejects with its reason, keeps what is done and frees the folder', async () => {
  const manifest = library(['a', 'b', 'c', 'd']).path('vrkiln.yaml');
  const controller = new AbortController();
  const reason = new Error('enough');
  const onProgress = ({ type }) => type === 'asset' && controller.abort(reason);
  assert.is(await run(manifest, { workers: 1, signal: controller.signal, onProgress }).catch((error) => error), reason);
  assert.equal(statuses(await run(manifest)), { a: 'cached', b: 'built', c: 'built', d: 'built' });
});

test('a wrong manifest rejects with a UsageError', async () => {
  assert.instance(await run(sandbox({ 'm.yaml': 'jobs: 3' }).path('m.yaml')).catch((error) => error), UsageError);
});

test.run();
