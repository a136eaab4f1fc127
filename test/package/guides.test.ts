import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleAvatarVrm } from '../../src/cli/samples/avatar-vrm.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { distFile } from '../../src/core/dist.ts';
import { sandbox } from '../support/sandbox.ts';

const fox = await sampleAvatarFbx({ triangles: 6000, textureSize: 64 });

/** What each guide's reader starts with. */
const GUIDES = {
  scan: { 'bonsai.ply': sampleCapturePly(400) },
  catalogue: { 'bought/cat.vrm': await sampleAvatarVrm(), 'bought/fox.zip': zipSync({ 'Fox/fox.fbx': fox }) },
  prop: { 'mascot.fbx': fox },
};

async function runCommand(box, line) {
  const args = line.split(' ').slice(1);
  if (args[0] !== 'view') {
    const { code, stderr } = await box.vrkiln(...args);
    return assert.is(code, 0, `${line}\n${stderr}`);
  }
  const { child, output, done } = box.start([...args, '--no-open']);
  await Promise.race([once(child.stdout, 'data'), done]);
  child.kill();
  assert.match((await done) && output.stdout, 'http://127.0.0.1');
}

for (const [name, files] of Object.entries(GUIDES)) {
  test(`the ${name} guide's commands work, and make the files that it names`, async () => {
    const page = readFileSync(distFile(`../docs/guide-${name}.md`), 'utf8');
    const box = sandbox(files);
    for (const [, language, text] of page.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
      if (text.startsWith('# vrkiln.yaml')) box.write('vrkiln.yaml', text);
      for (const line of language === 'sh' ? text.trim().split('\n') : []) await runCommand(box, line);
    }
    const named = [...page.matchAll(/`([\w/]+\/[\w.]+\.\w+)`/g)].map(([, path]) => path);
    assert.ok(named.length > 0);
    for (const path of named) assert.ok(existsSync(box.path(path)), path);
  });
}

test.run();
