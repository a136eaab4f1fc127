import { once } from 'node:events';
import { request } from 'node:http';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { sampleDrawingJson } from '../../src/cli/samples/drawing.ts';
import { SAMPLE_SCENE, sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { difference, readPicture } from '../render/support.ts';
import { inBrowser, withBrowser } from '../support/browser.ts';
import { sandbox } from '../support/sandbox.ts';

const WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];
const SIZE = { width: 320, height: 240 };
const ON_GREY = ['--width', '320', '--height', '240'];
const ON_BLACK = [...ON_GREY, '--background', '000000'];

const box = sandbox({
  'avatar.fbx': await sampleAvatarFbx({ triangles: 2000, textureSize: 64 }),
  'capture.ply': sampleCapturePly(3000),
  'drawing.json': sampleDrawingJson(),
  'secret.txt': 'secret',
  ...(await sampleWorldFiles()),
});

async function viewing(input, work, flags = ON_BLACK) {
  const viewer = box.start(['view', input, '--no-open', ...flags]);
  try {
    const [url] = await Promise.race([
      once(viewer.child.stdout, 'data'),
      viewer.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    await work(url.trim(), viewer.done);
  } finally {
    viewer.child.kill();
  }
}

/** The canvas alone, once it has caught up with the input. */
async function frameOf(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await page.waitForSelector('canvas[aria-busy=false]');
  assert.is(await page.textContent('[role=status]'), '');
  const screenshot = await page.screenshot({ style: 'aside { visibility: hidden }' });
  return readPicture(await sharp(screenshot).removeAlpha().png().toBuffer());
}

async function rendered(input, flags) {
  assert.is((await box.vrkiln('render', input, '-o', 'still.png', ...flags)).code, 0);
  return readPicture(box.read('still.png'));
}

/** The browser has another adapter, whose edges differ a little. */
function assertAlike(first, second) {
  assert.ok(difference(first, second) < 1.5, `They differ by ${difference(first, second)}.`);
}

/** The area and the centre of what is not black. */
function subjectOf({ pixels, width }) {
  const subject = { area: 0, x: 0, y: 0 };
  for (let at = 0; at < pixels.length / 3; at++) {
    if (pixels[at * 3] + pixels[at * 3 + 1] + pixels[at * 3 + 2] === 0) continue;
    subject.area++;
    subject.x += at % width;
    subject.y += Math.floor(at / width);
  }
  return { area: subject.area, x: subject.x / subject.area, y: subject.y / subject.area };
}

async function checkControls(page, first) {
  const home = subjectOf(first);
  const changeAfter = async (act) => {
    await act();
    const { area, x, y } = subjectOf(await frameOf(page));
    await page.keyboard.press('r');
    assert.is(difference(await frameOf(page), first), 0);
    return { growth: area / home.area, right: x - home.x, down: y - home.y };
  };
  const tap = (key) => changeAfter(() => page.keyboard.press(key));
  assert.ok((await tap('w')).growth > 1.02);
  assert.ok((await tap('s')).growth < 0.98);
  assert.ok((await tap('a')).right > 4);
  assert.ok((await tap('d')).right < -4);
  assert.ok((await tap('Space')).down > 4);
  assert.ok((await tap('Shift')).down < -4);

  await page.mouse.move(100, 40);
  assert.ok((await changeAfter(() => page.mouse.wheel(0, -200))).growth > 1.2);
  assert.ok((await changeAfter(() => page.mouse.wheel(0, 200))).growth < 0.8);

  assert.is(await page.textContent('output'), '--yaw 60 --pitch 10');
  await page.mouse.down();
  await page.mouse.move(300, 90, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  const turned = await frameOf(page);
  assert.is(await page.textContent('output'), '--yaw 120 --pitch 25');
  assert.ok(difference(turned, first) > 3);
}

withBrowser(test)('the first frame is the PNG, each control moves the view, and Esc ends the command', () =>
  inBrowser(async (page) => {
    await page.setViewportSize(SIZE);
    for (const input of ['capture.ply', 'drawing.json', SAMPLE_SCENE]) {
      const compare = async (url) => {
        await page.goto(url);
        assertAlike(await frameOf(page), await rendered(input, ON_GREY));
      };
      await viewing(input, compare, ON_GREY);
    }
    await viewing('avatar.fbx', async (url, done) => {
      await page.goto(url);
      const first = await frameOf(page);
      assertAlike(first, await rendered('avatar.fbx', ON_BLACK));
      assert.is(await page.title(), 'avatar.fbx - vrkiln');
      assert.match(await page.textContent('aside'), /Drag.*Wheel.*W A S D.*Space.*Shift.*R.*Esc/);
      await checkControls(page, first);
      await page.keyboard.press('Escape');
      assert.is((await done).code, 0);
      assert.match(await page.textContent('[role=status]'), /stopped/);
    });
  }, WEBGPU),
);

withBrowser(test)('a browser without WebGPU is told so', () =>
  viewing('avatar.fbx', (url) =>
    inBrowser(async (page) => {
      await page.addInitScript('delete Navigator.prototype.gpu');
      await page.goto(url);
      await page.waitForFunction(() => !document.querySelector('[role=status]').textContent.startsWith('Loading'));
      assert.match(await page.textContent('[role=status]'), /no WebGPU.*vrkiln render/);
    }),
  ),
);

test('it serves the scene and nothing else, to its own page alone', () =>
  viewing('avatar.fbx', async (url) => {
    const { hostname, port } = new URL(url);
    assert.is(hostname, '127.0.0.1');
    const statusOf = async (path, options = {}) => {
      const [response] = await once(request({ hostname, port, path, ...options }).end(), 'response');
      return response.resume().statusCode;
    };
    for (const path of ['/', '/viewer.js', '/scene']) assert.is(await statusOf(path), 200);
    for (const path of ['/secret.txt', '/avatar.fbx', '/../secret.txt', '/%2e%2e/cli.js', '/quit']) {
      assert.is(await statusOf(path), 404);
    }
    assert.is(await statusOf('/scene', { headers: { host: `localhost.example:${port}` } }), 403);
    assert.is(await statusOf('/quit', { method: 'POST', headers: { origin: 'http://other.example' } }), 403);

    const second = await box.vrkiln('view', 'avatar.fbx', '--no-open', '--port', port);
    assert.equal([second.code, second.stderr.includes('is in use')], [2, true]);
  }));

test.run();
