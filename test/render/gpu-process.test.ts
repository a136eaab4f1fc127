import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { fitCamera } from '../../src/render/camera.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { takePictures } from '../../src/render/gpu/pictures.ts';
import { withLinux } from '../support/platform.ts';
import { sandbox } from '../support/sandbox.ts';
import { card, difference, draw, failureOf, readPicture, sceneOf } from './support.ts';

const onLinux = withLinux(test);
const withSwiftShader = existsSync('/usr/lib/chromium/vk_swiftshader_icd.json') ? test : test.skip;
const SCENE = sceneOf(card({ color: [0, 1, 0, 1] }));
const CAPTURE = sampleCapturePly(2000);
const SMALL = ['--width', '120', '--height', '90'];

function faultsIn(box, faults) {
  const preload = fileURLToPath(new URL('gpu-faults.cjs', import.meta.url));
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, GPU_FAULTS: faults, GPU_LIVES: box.path('lives') };
}

const livesIn = (box) => box.text('lives').trim().split('\n').map(Number);

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 3000, `${condition} never held`);
    await setTimeout(20);
  }
}

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function withFaults(faults, work) {
  const [box, host, before] = [sandbox(), new GpuHost(), process.env];
  process.env = { ...before, ...faultsIn(box, faults) };
  try {
    await work(host, box);
  } finally {
    process.env = before;
    await host.close();
  }
}

const assertDraws = async (host) => assert.equal((await draw(host, SCENE)).at(0.5, 0.5), [0, 255, 0]);

for (const [fault, cause] of [
  ['killed', /SIGKILL|code 1/],
  ['lost', /lost its device/],
]) {
  test(`${fault} once, the render is tried again; twice, it fails alone`, () =>
    withFaults([fault, 'none', fault, fault].join(), async (host, box) => {
      await assertDraws(host);
      assert.is(livesIn(box).length, 2);

      await host.close();
      const [error] = await Promise.all([
        failureOf(draw(host, SCENE)),
        until(() => livesIn(box).length > 2).then(() => assertDraws(host)),
      ]);
      assert.is(error.code, 'gpu-crashed');
      assert.match(error.message, cause);
      assert.is(livesIn(box).length, 5);
    }));
}

test('a process that is killed between renders is replaced', () =>
  withFaults('', async (host, box) => {
    await assertDraws(host);
    process.kill(livesIn(box)[0], 'SIGKILL');
    await assertDraws(host);
  }));

test('a hung render that its task abandons does not block the one queued behind it', () =>
  withFaults('hangs', async (host, box) => {
    const options = { width: 50, height: 50 };
    const take = (port) => takePictures(port, SCENE, [fitCamera(SCENE.framing, options)], options);
    const abandoned = host.connect();
    take(abandoned);
    await until(() => existsSync(box.path('lives.hanging')));
    const heard = [];
    const queued = take(host.connect((isQueued) => heard.push(isQueued)));
    await until(() => heard.length > 0);
    abandoned.close();
    assert.is((await queued).width, 50);
    assert.equal(heard, [true, false]);
  }));

test('a run whose GPU process is killed ends with the bytes of a clean one', async () => {
  const box = sandbox({ 'a.ply': CAPTURE });
  const convert = (out, env) =>
    box.start(['convert', 'a.ply', '--to', 'png', '--set', 'png.width=200', '--out', out], { env }).done;
  assert.is((await convert('clean')).code, 0);
  assert.is((await convert('hurt', faultsIn(box, 'killed'))).code, 0);
  assert.is(livesIn(box).length, 2);
  assert.equal(box.read('hurt/a.ply.png'), box.read('clean/a.ply.png'));
  assert.match(box.json('hurt/report.json').adapter, /\((software|hardware);/);
});

onLinux("the process is outside its parent's process group, yet dies with it even when stuck", async () => {
  const box = sandbox({ 'a.ply': CAPTURE });
  const { child, done } = box.start(['render', 'a.ply', '-o', 'a.png'], { env: faultsIn(box, 'hangs') });
  await until(() => existsSync(box.path('lives.hanging')));
  const [pid] = livesIn(box);
  const [, , group] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  assert.is(Number(group), pid);
  child.kill('SIGKILL');
  await done;
  await until(() => !isRunning(pid));
});

onLinux('with no adapter the other outputs are built, and the error names the packages', async () => {
  const box = sandbox({ 'a.ply': CAPTURE });
  const env = { VRKILN_ADAPTER: 'none' };
  const { code } = await box.start(['convert', 'a.ply', '--to', 'png,quads', '--out', 'out'], { env }).done;
  assert.is(code, 1);
  assert.equal([existsSync(box.path('out/a.ply.quads.ply')), existsSync(box.path('out/a.ply.png'))], [true, false]);
  assert.match(box.json('out/report.json').assets[0].error.message, /libegl1.*libgl1-mesa-dri/);
  const doctor = await box.start(['doctor'], { env }).done;
  assert.match(doctor.stdout + doctor.stderr, /libegl1/);
});

withSwiftShader('a second adapter draws the same pictures', async () => {
  const box = sandbox({ 'a.ply': CAPTURE, 'a.fbx': await sampleAvatarFbx({ triangles: 2000, textureSize: 64 }) });
  for (const input of ['a.ply', 'a.fbx']) {
    const pictures = [];
    for (const VRKILN_ADAPTER of ['auto', 'swiftshader']) {
      const { stderr } = await box.start(['render', input, '-o', 'a.png', ...SMALL], { env: { VRKILN_ADAPTER } }).done;
      assert.is(stderr, '');
      pictures.push(await readPicture(box.read('a.png')));
    }
    assert.ok(difference(...pictures) < 3, `${input} differs by ${difference(...pictures)}`);
  }
});

test.run();
