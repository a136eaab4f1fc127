import { once } from 'node:events';
import sharp from 'sharp';
import * as assert from 'uvu/assert';
import { difference, readPicture } from '../render/support.ts';
import { inBrowser } from '../support/browser.ts';

const WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

export const withPage = (size, work) =>
  inBrowser(async (page) => {
    await page.setViewportSize(size);
    await work(page);
  }, WEBGPU);

/** Runs `vrkiln view ...args` in a sandbox while `work` has its address. */
export async function viewing(box, args, work) {
  const viewer = box.start(['view', ...args, '--no-open']);
  try {
    const [url] = await Promise.race([
      once(viewer.child.stdout, 'data'),
      viewer.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    await work(url.trim(), viewer);
  } finally {
    viewer.child.kill();
  }
}

export async function settled(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await page.waitForSelector('canvas[aria-busy=false]');
  assert.is(await page.textContent('[role=status]'), '');
}

/** The canvas alone, once it has caught up with the input. */
export async function frameOf(page) {
  await settled(page);
  const screenshot = await page.screenshot({ style: 'aside { visibility: hidden }' });
  return readPicture(await sharp(screenshot).removeAlpha().png().toBuffer());
}

/** The words of the page's command, after `vrkiln`. */
export async function commandOf(page) {
  await settled(page);
  const words = (await page.textContent('output')).match(/'[^']*'|"[^"]*"|\S+/g);
  return words.slice(1).map((word) => word.replace(/^['"]|['"]$/g, ''));
}

export async function cameraOf(page) {
  const words = await commandOf(page);
  const [eye, target] = ['--eye', '--target'].map((flag) => words[words.indexOf(flag) + 1].split(',').map(Number));
  const near = Number(words.find((word) => word.startsWith('near='))?.slice('near='.length) ?? 0);
  return { eye, target, near, distance: Math.hypot(...eye.map((place, axis) => place - target[axis])) };
}

/** The browser has another adapter, whose edges and mipmaps differ a little. */
export function assertAlike(first, second, tolerance = 1) {
  assert.ok(difference(first, second) < tolerance, `They differ by ${difference(first, second)}.`);
}

export async function rendered(box, args) {
  const { code, stderr } = await box.vrkiln(...args, '-o', 'still.png');
  assert.is(code, 0, stderr);
  return readPicture(box.read('still.png'));
}

export async function assertReproduced(page, box, tolerance) {
  assertAlike(await frameOf(page), await rendered(box, await commandOf(page)), tolerance);
}

export async function drag(page, [fromX, fromY], [toX, toY], button = 'left') {
  await page.mouse.move(fromX, fromY);
  await page.mouse.down({ button });
  await page.mouse.move(toX, toY, { steps: 2 });
  await page.mouse.up({ button });
}
