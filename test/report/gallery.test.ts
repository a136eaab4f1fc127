import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { galleryPage } from '../../src/ui/report/gallery.ts';
import { inBrowser, withBrowser } from '../support/browser.ts';
import { sandbox } from '../support/sandbox.ts';

const MARKUP = '</script><!--<img src=x onerror="throw 1">';
const ODD_NAMES = ['a #1 100%.fbx', "it's [new] & %41.fbx", 'ミカ　アバター.fbx'];

function asset(name, fields = {}) {
  const outputs = [{ kind: 'png', path: `job #1/${name}.png`, bytes: 100 }];
  return {
    job: 'job #1',
    input: `in/${name}`,
    status: 'built',
    ms: 5,
    builtAt: '2027-03-04T12:00:00Z',
    buildMs: 5,
    outputs,
    stats: {},
    warnings: [],
    error: null,
    ...fields,
  };
}

const assets = [
  ...ODD_NAMES.map((name) => asset(name)),
  ...Array.from({ length: 2000 }, (_, index) =>
    asset(`plain${index}.ply`, { job: 'bulk', status: 'cached', ms: 0, outputs: [] }),
  ),
  asset('heavy.vrm', {
    buildMs: 9000,
    outputs: [],
    stats: { triangles: 1234, rank: { pc: 'Very Poor', mobile: 'Poor' } },
  }),
  asset('big.ply', {
    outputs: [{ kind: 'ply', path: 'big.ply', bytes: 3 * 2 ** 20 }],
    warnings: [{ code: 'odd', message: MARKUP }],
  }),
  asset('<b>"broken".ply', { status: 'failed', outputs: [], error: { code: 'truncated', message: 'It ends early.' } }),
];

const runs = [
  { manifest: '../night.yaml', outcome: 'running', started: '2027-03-05T12:00:00Z', notices: [MARKUP], jobs: [] },
];

withBrowser(test)('the gallery of 2,000 assets works from disk', async () => {
  const report = { time: '2027-03-05T12:00:00Z', assets, runs };
  const png = await sharp({ create: { width: 7, height: 5, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  const box = sandbox({ 'index.html': galleryPage(report) });
  for (const name of ODD_NAMES) box.write(`job #1/${name}.png`, png);

  await inBrowser(async (page) => {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(box.path('index.html')).href);
    const names = () => page.locator('.card h2').allTextContents();
    const firstCard = () => page.locator('.card').first().innerText();

    assert.equal((await names()).slice(0, 4), ['<b>"broken".ply', ...ODD_NAMES]);
    assert.match(await firstCard(), 'It ends early.');
    assert.match(await page.locator('header').innerText(), /as of \d Mar 2027.*night\.yaml.*has not finished.*<img/s);
    const widthOf = (image) => image.decode().then(() => image.naturalWidth);
    assert.equal(
      await Promise.all((await page.locator('img').all()).map((image) => image.evaluate(widthOf))),
      [7, 7, 7],
    );

    const built = (await names()).length;
    assert.ok(built < 200);
    await page.locator('.tally').scrollIntoViewIfNeeded();
    await page.locator('.card').nth(built).waitFor();

    await page.getByLabel('Search').fill('PLAIN1999 bulk');
    assert.equal(await names(), ['plain1999.ply']);
    await page.getByLabel('Search').fill('ｱﾊﾞﾀｰ');
    assert.equal(await names(), [ODD_NAMES[2]]);
    await page.getByLabel('Search').fill('');

    await page.getByLabel('sort').selectOption('Slowest');
    assert.equal((await names()).slice(0, 2), ['<b>"broken".ply', 'heavy.vrm']);
    await page.getByLabel('rank').selectOption('PC: Very Poor');
    assert.match(await firstCard(), /1,234 triangles.*PC Very Poor.*Mobile Poor.*built \d Mar 2027.*9\.0 s/s);
    await page.getByLabel('rank').selectOption('Any rank');

    await page.locator('label.warnings').click();
    await page.reload();
    assert.equal(await names(), ['big.ply']);
    assert.match(await firstCard(), MARKUP);
    assert.match(await firstCard(), '3 MB');

    await page.setViewportSize({ width: 340, height: 600 });
    assert.is(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
    assert.ok(requests.every((url) => url.startsWith(pathToFileURL(box.path()).href)));
  });
});

test.run();
