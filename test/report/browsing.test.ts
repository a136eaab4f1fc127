import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { galleryPage } from '../../src/ui/report/gallery.ts';
import { inBrowser, withBrowser } from '../support/browser.ts';
import { sandbox } from '../support/sandbox.ts';

const TIME = '2027-03-04T12:00:00Z';
const file = (kind, path) => ({ kind, path, bytes: 10 });
const asset = (input, fields) => ({
  job: 'job',
  input,
  status: 'cached',
  ms: 0,
  builtAt: TIME,
  buildMs: 5,
  outputs: [file('png', 'still.png')],
  stats: { kind: 'trail' },
  warnings: [],
  error: null,
  ...fields,
});
const failed = { status: 'failed', error: { code: 'truncated', message: 'It ends early.' } };

const avatar = asset('アバター.vrm', {
  job: 'j'.repeat(120),
  outputs: [file('png', 'still.png'), file('portrait', 'portrait.png'), file('turntable', 'turntable.png')],
  warnings: [{ code: 'long', message: 'word '.repeat(400) }],
  stats: {
    kind: 'model',
    rank: {
      pc: 'Very Poor',
      mobile: 'Poor',
      limits: { pc: [{ text: 'PhysBones: 33 (Poor needs at most 32)' }], mobile: [] },
    },
    blockers: { pc: [], mobile: [{ code: 'shader', message: 'Quest does not allow lilToon.' }] },
    about: {
      title: 'Mika',
      authors: ['A'],
      licence: 'CC BY',
      licenceUrl: 'javascript:throw 1',
      restrictions: ['Only its author may use it.'],
    },
  },
});
const capture = asset('garden.ply', {
  outputs: [
    file('vrchat', 'a.mat.meta'),
    file('vrchat', 'a.mat'),
    file('vrchat', 'a.pc.prefab'),
    file('png', 'still.png'),
    file('png', 'a.source.webp'),
  ],
  stats: { kind: 'splats', platforms: { pc: { downloadBytes: 3 * 2 ** 20, videoBytes: 2 ** 23, likeness: 31.26 } } },
});
const assets = [
  avatar,
  capture,
  asset('old.ply', { ...failed, failedAt: '2027-03-05T12:00:00Z' }),
  asset('partly.ply', { ...failed, failedAt: TIME }),
  ...Array.from({ length: 400 }, (_, index) => asset(`plain${index}.json`)),
];
const job = {
  job: 'job',
  outputs: [file('csv', 'job/catalog.csv')],
  totals: { pc: capture.stats.platforms.pc },
  budget: 2 ** 21,
  warnings: [],
  errors: [],
};
const runs = [{ manifest: 'm.yaml', outcome: 'finished', started: TIME, notices: [], jobs: [job] }];

async function browse(work) {
  const png = await sharp({ create: { width: 4, height: 3, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  const pictures = Object.fromEntries(
    ['still.png', 'portrait.png', 'turntable.png', 'a.source.webp'].map((name) => [name, png]),
  );
  const box = sandbox({ 'index.html': galleryPage({ time: TIME, assets, runs }), ...pictures });
  await inBrowser(async (page) => {
    const address = pathToFileURL(box.path('index.html')).href;
    await page.goto(address);
    await work(
      page,
      (name) => page.locator('.card').filter({ has: page.getByRole('heading', { name, exact: true }) }),
      address,
    );
  });
}

withBrowser(test)('cards say what matters, and the counts follow the search and the filters', () =>
  browse(async (page, card, address) => {
    const names = () => page.locator('.card h2').allTextContents();
    assert.match(
      await page.locator('header').innerText(),
      /150% of 2 MB · PC 3 MB to download, 8 MB of video memory.*catalog.csv/s,
    );
    assert.match(
      await card('アバター.vrm').innerText(),
      /PhysBones: 33 \(Poor needs.*Mobile upload blocked Quest does not.*Mika by A · CC BY.*Only its author/s,
    );
    assert.is(await card('アバター.vrm').locator('.licence a').count(), 0);
    assert.ok((await card('アバター.vrm').locator('.warning').boundingBox()).height < 70);
    assert.match(await card('garden.ply').innerText(), /Source.*Result, 31.3 dB/s);
    assert.equal((await card('garden.ply').locator('.files a').allTextContents()).slice(0, 2), [
      'a.pc.prefab',
      'a.mat',
    ]);
    assert.match(await card('old.ply').innerText(), '1 last good file');
    assert.match(await card('partly.ply').innerText(), '1 file');

    for (const [search, found] of [
      ['あばたー', avatar],
      ['pc very poor', avatar],
      ['mobile poor', avatar],
      ['prefab', capture],
      ['turntable', avatar],
    ]) {
      await page.getByLabel('Search').fill(search);
      assert.equal(await names(), [found.input], search);
    }
    await page.getByLabel('Search').fill('.ply');
    assert.match(await page.locator('.statuses').innerText(), /All 3\s+Failed 2\s+Warnings 0/);
    await page.getByLabel('kind').selectOption('splats');
    assert.match(await page.locator('.statuses').innerText(), /All 1\s+Failed 0/);

    await page.goto(`${address}#kind=model`);
    await card('アバター.vrm').waitFor();
    assert.equal([await names(), await page.getByLabel('Search').inputValue()], [['アバター.vrm'], '']);
    await page.setViewportSize({ width: 340, height: 600 });
    assert.is(await page.evaluate('document.documentElement.scrollWidth'), 340);
    assert.is(await page.locator('.card').evaluate((node) => node.scrollWidth <= node.clientWidth), true);
    const shown = () => page.locator('.card img').getAttribute('src');
    assert.is(await shown(), 'portrait.png');
    await page.getByRole('button', { name: '360°' }).click();
    assert.is(await shown(), 'turntable.png');
  }),
);

withBrowser(test)('a picture opens over the list, and Back and a reload keep the place', () =>
  browse(async (page, card) => {
    while ((await card('plain200.json').count()) === 0) await page.locator('.tally').scrollIntoViewIfNeeded();
    const topOf = async () => Math.round((await card('plain200.json').boundingBox()).y);
    await card('plain200.json').evaluate((node) => node.scrollIntoView());
    const top = await topOf();
    await card('plain200.json').locator('.preview a').click();
    await page.keyboard.press('ArrowRight');
    assert.match(await page.locator('dialog').innerText(), 'plain201.json');
    await page.getByLabel('Previous').click();
    await page.reload();
    assert.match(await page.locator('dialog').innerText(), 'plain200.json');
    await page.goBack();
    await page.locator('dialog').waitFor({ state: 'hidden' });
    assert.is(await topOf(), top);
    await page.reload();
    assert.is(await topOf(), top);

    await card('plain200.json').locator('.files summary').click();
    await card('plain200.json').locator('.files a').click();
    await page.goBack();
    assert.is(await topOf(), top);
    await card('plain200.json').locator('.preview a').click();
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'hidden' });
    assert.is(
      await page.evaluate('document.activeElement.closest(".card").querySelector("h2").textContent'),
      'plain200.json',
    );
  }),
);

test.run();
