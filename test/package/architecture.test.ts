import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { distFile } from '../../src/core/dist.ts';
import { sandbox } from '../support/sandbox.ts';

const page = readFileSync(distFile('../docs/architecture.md'), 'utf8');
const MANIFEST =
  'jobs:\n  a: { models: a.tri, outputs: { names: { separator: "+" } } }\n  b: { notes: b.txt, outputs: csv }\n';

/** A copy of the project with the page's examples applied. Each starts with a comment that says where it goes. */
function extendedProject() {
  const box = sandbox({ 'a.tri': 'TRI 0 0 0 1 0 0 0 1 0', 'b.txt': 'one two three', 'm.yaml': MANIFEST });
  for (const name of ['src', 'scripts', 'package.json', 'tsconfig.json', 'dist/kernels'])
    cpSync(distFile(`../${name}`), box.path(name), { recursive: true });
  symlinkSync(distFile('../node_modules'), box.path('node_modules'), 'junction');
  for (const [, adds, list, path, code] of page.matchAll(/^```ts\n\/\/ (Add to (?:(\w+) in )?)?(\S+)\n(.*?)^```/gms)) {
    assert.not.match(path, 'engine');
    const name = basename(dirname(/'(.*)'/.exec(code)?.[1] ?? ''));
    const before = adds ? box.text(path) : '';
    box.write(path, code + (list ? before.replace(new RegExp(`const ${list}\\b[^=]*= [[{]`), `$&${name}, `) : before));
  }
  return box;
}

test("the manual's new output, format and kind work", () => {
  const box = extendedProject();
  const node = (...args) => execFileSync(process.execPath, args, { cwd: box.path(), encoding: 'utf8', stdio: 'pipe' });
  node('--import', 'tsx', 'scripts/build.ts');
  node('--import', 'tsx', 'scripts/check-layers.ts');
  node('dist/cli.cjs', 'run', 'm.yaml');
  assert.is(box.text('out/a/a.tri.names.txt'), 'Triangle');
  assert.match(box.text('out/b/catalog.csv'), /,words,.*,note,text,3,/s);
  assert.is(JSON.parse(node('dist/cli.cjs', 'inspect', 'a.tri', '--json')).format, 'tri');
});

test.run();
