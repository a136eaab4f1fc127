// Run by "npm run test:package". It installs from the registry, so it is kept apart from the quick tests.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { distFile } from '../../src/core/dist.ts';
import { sandbox } from '../support/sandbox.ts';
import { exampleFiles, examples } from './examples.ts';

const checkout = distFile('..');
const node = (cwd, ...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
// npm gives its scripts its own path, which needs no shell on Windows.
const npm = (cwd, ...args) => node(cwd, process.env.npm_execpath, ...args);

const SOURCES = {
  "npm pack's tarball"(box) {
    return box.path(npm(checkout, 'pack', '--pack-destination', box.path()).trim().split('\n').at(-1));
  },
  'a git URL': () => `git+${pathToFileURL(checkout)}`,
};

for (const [name, locate] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it converts, renders, serves the viewer, profiles and has types`, async () => {
    const box = sandbox({
      ...exampleFiles,
      ...Object.fromEntries(examples.map(({ code }, index) => [`example${index}.ts`, code])),
      'package.json': '{ "type": "module" }',
      'avatar.fbx': await sampleAvatarFbx({ triangles: 2000 }),
    });
    const { devDependencies } = JSON.parse(readFileSync(distFile('../package.json'), 'utf8'));
    npm(box.path(), 'install', locate(box), `@types/node@${devDependencies['@types/node']}`);
    const vrkiln = (...args) => npm(box.path(), 'exec', '--no', '--', 'vrkiln', ...args);

    const { assets } = JSON.parse(vrkiln('convert', 'captures/garden.ply', 'avatar.fbx', '--to', 'png', '--json'));
    assert.equal(
      assets.map(({ status }) => status),
      ['built', 'built'],
    );
    assert.is(JSON.parse(vrkiln('run', 'vrkiln.yaml', '--json')).assets[0].stats.kept, 500);

    vrkiln('render', 'avatar.fbx', '-o', 'avatar.png');
    assert.ok((await sharp(box.path('avatar.png')).stats()).channels[0].stdev > 5);

    const bin = box.path(`node_modules/vrkiln/${box.json('node_modules/vrkiln/package.json').bin.vrkiln}`);
    const viewer = spawn(process.execPath, [bin, 'view', 'avatar.fbx', '--no-open'], { cwd: box.path() });
    try {
      const url = String((await once(viewer.stdout, 'data'))[0]).trim();
      assert.match(await (await fetch(url)).text(), '<canvas');
    } finally {
      viewer.kill();
    }

    assert.ok(JSON.parse(vrkiln('bench', '--filter', 'spz', '--json')).results.length >= 2);
    assert.ok(JSON.parse(vrkiln('bench', 'vrkiln.yaml', '--json')).profile.stages.write > 0);

    const tsc = distFile('../node_modules/typescript/bin/tsc');
    node(
      box.path(),
      tsc,
      '--strict',
      '--noEmit',
      '--module',
      'nodenext',
      '--types',
      'node',
      ...examples.map((_, index) => `example${index}.ts`),
    );
  });
}

test.run();
