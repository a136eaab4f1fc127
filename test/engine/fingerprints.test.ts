import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fingerprints } from '../../scripts/fingerprints.ts';

const { metafile } = await build({
  entryPoints: ['src/index.ts', 'src/cli/launch/app.ts', 'src/render/gpu/main.ts'],
  loader: { '.wgsl': 'text', '.shader': 'text', '.cginc': 'text', '.css': 'text' },
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  outdir: 'unused',
  write: false,
  metafile: true,
});
const before = fingerprints(metafile);

/** The outputs that an edit to one file would rebuild. */
function rebuiltBy(file, edit = (text) => `${text}\nconsole.log(1);`) {
  const read = (path) => (path === file ? Buffer.from(edit(readFileSync(path, 'utf8'))) : readFileSync(path));
  const after = fingerprints(metafile, read);
  return Object.keys(before).filter((name) => after[name] !== before[name]);
}

test("a change to one output's code rebuilds that output alone, and a comment rebuilds nothing", () => {
  assert.equal(rebuiltBy('src/outputs/spz/build.ts'), ['splats/spz']);
  assert.equal(
    rebuiltBy('src/outputs/spz/build.ts', (text) => `// A remark.\n${text}`),
    [],
  );
});

test("a change to a kind's scene rebuilds its pictures alone", () => {
  assert.equal(rebuiltBy('src/kinds/splats/scene.ts'), ['splats/png', 'splats/turntable']);
});

test('a kernel rebuilds the outputs that run it', () => {
  const rebuilt = rebuiltBy('dist/kernels/hex.wasm');
  assert.ok(rebuilt.includes('splats/slapsplat') && rebuilt.includes('trails/trail'));
  assert.not(rebuilt.includes('splats/quads') || rebuilt.includes('models/glb'));
});

test('a library counts even if the bundler does not see its import', () => {
  const rebuilt = rebuiltBy('node_modules/sharp/package.json', () => '{ "version": "99.0.0" }');
  assert.ok(rebuilt.includes('trails/turntable'));
  assert.not(rebuilt.includes('trails/trail'));
});

test.run();
