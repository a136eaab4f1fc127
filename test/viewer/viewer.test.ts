import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { sampleDrawingJson } from '../../src/cli/samples/drawing.ts';
import { SAMPLE_SCENE, sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { assertNear, difference } from '../render/support.ts';
import { inBrowser, withBrowser } from '../support/browser.ts';
import { sandbox } from '../support/sandbox.ts';
import {
  assertAlike,
  assertReproduced,
  cameraOf,
  commandOf,
  drag,
  frameOf,
  rendered,
  settled,
  viewing,
  withPage,
} from './support.ts';

const SIZE = { width: 400, height: 300 };
const SIZED = ['--width', '400', '--height', '300'];

const box = sandbox({
  'avatar.fbx': await sampleAvatarFbx({ triangles: 2000, textureSize: 64 }),
  'my capture.ply': sampleCapturePly(3000),
  'drawing.json': sampleDrawingJson(),
  // A wall at z = 0, and a smaller card a unit in front of its top right corner.
  'cards.obj':
    'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv .3 .3 1\nv .7 .3 1\nv .7 .7 1\nv .3 .7 1\nf 1 2 3 4\nf 5 6 7 8\n',
  'secret.txt': 'secret',
  ...(await sampleWorldFiles()),
});

withBrowser(test)('the first frame is the PNG, and the command draws any later one, after a reload too', () =>
  withPage(SIZE, async (page) => {
    for (const input of ['my capture.ply', 'drawing.json', 'avatar.fbx', SAMPLE_SCENE]) {
      await viewing(box, [input, ...SIZED], async (url) => {
        await page.goto(url);
        const first = await frameOf(page);
        assertAlike(first, await rendered(box, ['render', input, ...SIZED]), 1.5);
        await drag(page, [180, 100], [215, 110]);
        await drag(page, [180, 100], [170, 110], 'right');
        await page.mouse.wheel(0, -300);
        await page.keyboard.press('w');
        const moved = await frameOf(page);
        assert.ok(difference(moved, first) > 2);
        await assertReproduced(page, box);
        await page.reload();
        assert.is(difference(await frameOf(page), moved), 0);
      });
    }
  }),
);

/** From z = 5, where the small card is at the pixel `CARD`. */
const CARDS = ['cards.obj', ...SIZED, '--eye', '0,0,5', '--target', '0,0,0'];
const CARD = [245, 105];

withBrowser(test)('each control moves the camera as far as it should', () =>
  withPage(SIZE, (page) =>
    viewing(box, CARDS, async (url) => {
      await page.goto(url);
      const home = await cameraOf(page);
      const after = async (act) => {
        await act();
        const camera = await cameraOf(page);
        await page.click('#reset');
        assert.equal(await cameraOf(page), home);
        return camera;
      };
      const steps = { w: [0, 0, -1], s: [0, 0, 1], a: [-1, 0, 0], d: [1, 0, 0], Space: [0, 1, 0], Shift: [0, -1, 0] };
      for (const [key, step] of Object.entries(steps)) {
        assert.equal((await after(() => page.keyboard.press(key))).target.map(Math.sign), step);
      }

      const zoomed = await after(async () => {
        await page.mouse.move(...CARD);
        await page.mouse.wheel(0, -3000);
      });
      assertNear(zoomed.eye, [0.49, 0.49, 1.11], 0.02);
      assertNear((await after(() => page.mouse.dblclick(...CARD))).target, [0.5, 0.5, 1], 0.02);
      for (const button of ['right', 'middle']) {
        assertNear((await after(() => drag(page, CARD, [200, 150], button))).eye, [0.5, 0.5, 5], 0.02);
      }
      const orbited = await after(() => drag(page, [50, 50], [350, 50]));
      assertNear([...orbited.eye, ...orbited.target], [-5, 0, 0, 0, 0, 0], 0.01);

      const input = await page.context().newCDPSession(page);
      const touch = (type, ...xs) =>
        input.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 150, id })) });
      const pinched = await after(async () => {
        await touch('touchStart', 170, 230);
        await touch('touchMove', 140, 260);
        await touch('touchEnd');
      });
      assertNear(pinched.eye, [0, 0, 2.5], 0.05);
      const spread = { ctrlKey: true, deltaY: -100 * Math.log(2), clientX: 200, clientY: 150 };
      assertNear((await after(() => page.dispatchEvent('canvas', 'wheel', spread))).distance, 2.5, 0.01);

      for (const key of [
        { key: 'к', code: 'KeyR' },
        { key: 'r', code: 'KeyO' },
      ]) {
        await page.keyboard.press('w');
        await page.dispatchEvent('canvas', 'keydown', key);
        assert.equal(await cameraOf(page), home);
      }
      await page.keyboard.down('Shift');
      await page.waitForFunction(() => !document.querySelector('output').value.includes('--target 0,0,0'));
      await page.keyboard.press('Tab');
      await page.keyboard.up('Shift');
      assert.equal(await cameraOf(page), home);

      assert.match(await page.innerText('#help'), /Drag.*Wheel.*W A S D.*Space.*Shift.*R.*Esc/s);
      await page.click('#show-help');
      assert.not.ok(await page.isVisible('#help'));
    }),
  ),
);

withBrowser(test)('in a world dragging turns the head, and a cutaway does not follow a walk', () =>
  withPage(SIZE, async (page) => {
    await viewing(box, ['--avatar', 'avatar.fbx', '--world', SAMPLE_SCENE, ...SIZED], async (url) => {
      await page.goto(url);
      const home = await cameraOf(page);
      await drag(page, [200, 150], [150, 20]);
      const turned = await cameraOf(page);
      assertNear(turned.eye, home.eye, 0.001);
      assert.ok(turned.target[1] < home.target[1] - 0.5);
      await assertReproduced(page, box, 1.5);
    });
    await viewing(box, [...CARDS, '--set', 'near=3.9'], async (url) => {
      await page.goto(url);
      await settled(page);
      for (let step = 0; step < 4; step++) await page.keyboard.press('w');
      const { eye, near } = await cameraOf(page);
      assert.ok(eye[2] < 4.5);
      assertNear(eye[2] - near, 1.1, 0.001);
    });
  }),
);

withBrowser(test)(
  'the page and the command each say when the other has gone, and an old tab cannot end a new command',
  () =>
    withPage(SIZE, async (page) => {
      const stopped = () =>
        page.waitForFunction(() => document.querySelector('[role=status]').textContent.includes('stopped'));
      let port;
      await viewing(box, CARDS, async (url) => {
        await page.goto(url);
        await settled(page);
        assert.is(await page.title(), 'cards.obj - vrkiln');
        port = new URL(url).port;
      });
      await stopped();
      await viewing(box, [...CARDS, '--port', port], async (url, { child, output, done }) => {
        await page.keyboard.press('Escape');
        await page.goto(url);
        await commandOf(page);
        await page.goto('about:blank');
        while (!output.stderr.includes('tab has closed')) await once(child.stderr, 'data');
        await page.goto(url);
        await settled(page);
        await page.keyboard.press('Escape');
        assert.is((await done).code, 0);
        await stopped();
      });
    }),
);

withBrowser(test)('a browser without WebGPU is told so', () =>
  viewing(box, ['avatar.fbx'], (url) =>
    inBrowser(async (page) => {
      await page.addInitScript('delete Navigator.prototype.gpu');
      await page.goto(url);
      await page.waitForFunction(() => !document.querySelector('[role=status]').textContent.startsWith('Loading'));
      assert.match(await page.textContent('[role=status]'), /no WebGPU.*vrkiln render/);
    }),
  ),
);

test('it serves the scene and nothing else, to its own page alone', () =>
  viewing(box, ['avatar.fbx'], async (url) => {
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

    assert.is(await statusOf('/quit?session=earlier', { method: 'POST' }), 404);

    const second = await box.vrkiln('view', 'avatar.fbx', '--no-open', '--port', port);
    assert.equal([second.code, second.stderr.includes('is in use')], [2, true]);
  }));

test.run();
