import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { distFile } from '../../src/core/dist.ts';

test("a mesh past the adapter's largest buffer is refused, and the next one is taken", () => {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL('small-buffers.ts', import.meta.url))],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['webgpu'],
    loader: { '.wgsl': 'text' },
  });
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
    input: outputFiles[0].text,
    cwd: distFile('..'),
    env: { ...process.env, EGL_PLATFORM: 'surfaceless' },
    encoding: 'utf8',
  });
  assert.ok(stdout, stderr);
  const [large, small] = JSON.parse(stdout);
  assert.is(large.code, 'gpu-error');
  assert.match(large.message, /exceeds the max buffer size.*smaller input/);
  assert.equal(small, { layers: 1 });
});

test.run();
