import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleCapturePly } from '../../src/cli/samples/capture.ts';
import { filesIn, library, splatJob, statuses } from '../support/library.ts';
import { sandbox } from '../support/sandbox.ts';
import { ball, disc, plyOf } from './captures.ts';
import { payloadOf, readPrefab } from './prefab.ts';
import { built, convert, hasXz, lzmaSize } from './support.ts';

const withXz = hasXz ? test : test.skip;
const countOf = ({ mesh }) => mesh.indices.length / 3;
const white = () => [1, 1, 1];

test('a library shares one copy of each shader, and keeps GUIDs and tuning when a capture changes', async () => {
  const box = library(['a', 'b'], { manifest: splatJob('{ vrchat: { fit: false } }'), count: 600 });
  const { assets, jobs } = await box.run();
  const files = filesIn(box.path('out'));
  assert.equal(
    files.filter((name) => name.endsWith('.shader')).map((name) => name.split('/').pop()),
    ['Gaussians.shader', 'Swatches.shader'],
  );
  for (const platform of ['pc', 'quest']) {
    const [first, second] = assets.map(({ stats }) => stats.platforms[platform]);
    assert.is(jobs[0].totals[platform].downloadBytes, first.downloadBytes + second.downloadBytes);
    const prefab = readPrefab(box.path('out'), `library/a.ply.${platform}.prefab`);
    assert.equal([first.splats, first.videoBytes], [countOf(prefab.renderers[0]), payloadOf(prefab).length]);
  }

  const material = 'out/library/a.ply.pc.mat';
  const meta = box.text('out/library/a.ply.pc.prefab.meta');
  box.write(material, box.text(material).replace('_Brightness: 1', '_Brightness: 1.25'));
  box.write('captures/a.ply', plyOf(ball(900, 1, white)));
  assert.equal(statuses(await box.run()), { a: 'built', b: 'cached' });
  const [{ floats }] = readPrefab(box.path('out'), 'library/a.ply.pc.prefab').renderers;
  assert.equal([floats._Brightness, floats._Slots, box.text('out/library/a.ply.pc.prefab.meta')], [1.25, 900, meta]);
});

test('platforms, look and questSplats choose what is written', async () => {
  const options = { platforms: 'quest', look: 'gaussian', questSplats: 500 };
  const { out, stats } = await built({ 'a.ply': sampleCapturePly(2000) }, options);
  assert.not.ok(filesIn(out).some((name) => /\.pc\.|Swatches/.test(name)));
  const [renderer] = readPrefab(out, 'a.ply.quest.prefab').renderers;
  assert.equal(
    [Object.keys(stats.platforms), stats.platforms.quest.look, renderer.floats._Coefficients],
    [['quest'], 'gaussian', 0],
  );
  assert.ok(countOf(renderer) > 450 && countOf(renderer) <= 500);
});

test("a mesh's bounds hold its splats, on Unity's axes", async () => {
  const { out } = await built({ 'a.ply': plyOf(ball(400, 0.5, white, [1, 2, 3])) });
  for (const platform of ['pc', 'quest']) {
    const [{ mesh }] = readPrefab(out, `a.ply.${platform}.prefab`).renderers;
    assert.equal(mesh.center.map(Math.round), [1, 2, -3]);
    assert.ok(
      mesh.extent.every((half) => half > 0.6 && half < 0.8),
      `${mesh.extent}`,
    );
  }
});

test('lods are ever smaller levels of one LODGroup', async () => {
  const { out, stats } = await built({ 'a.ply': sampleCapturePly(4000) }, { lods: true });
  for (const platform of ['pc', 'quest']) {
    const { renderers, lodGroup } = readPrefab(out, `a.ply.${platform}.prefab`);
    const counts = renderers.map(countOf);
    assert.equal(counts, stats.platforms[platform].lodSplats);
    assert.ok(counts.length === 3 && counts[1] <= counts[0] / 4 && counts[2] <= counts[1] / 4, `${counts}`);
    const listed = [...lodGroup.matchAll(/renderer: \{fileID: (\d+)/g)].map(([, id]) => id);
    assert.equal(
      listed,
      renderers.map(({ id }) => id),
    );
    const [first, second, last] = [...lodGroup.matchAll(/screenRelativeHeight: (.*)/g)].map(([, height]) =>
      Number(height),
    );
    assert.ok(first < 1 && first > second && second > last && last === 0);
  }
});

withXz('without harmonics a splat packs to 20 bytes, and the estimate is within 15%', async () => {
  for (const sh of [false, true]) {
    const { out, stats } = await built({ 'a.ply': sampleCapturePly(20_000) }, { sh });
    for (const [platform, { splats, downloadBytes }] of Object.entries(stats.platforms)) {
      const packed = lzmaSize(payloadOf(readPrefab(out, `a.ply.${platform}.prefab`)));
      assert.ok(sh || packed <= 20 * splats, `${platform}: ${packed / splats} bytes a splat`);
      assert.ok(Math.abs(downloadBytes / packed - 1) < 0.15, `${platform}: ${downloadBytes} for ${packed}`);
    }
  }
});

withXz('maxDownload is met, with its levels and collider, and not by far', async () => {
  const options = { maxDownload: '120KB', lods: 1, collider: true };
  const { out, stats } = await built({ 'a.ply': sampleCapturePly(20_000) }, options);
  for (const platform of ['pc', 'quest']) {
    const prefab = readPrefab(out, `a.ply.${platform}.prefab`);
    const packed = lzmaSize(Buffer.concat([payloadOf(prefab), ...prefab.collider.bytes]));
    for (const bytes of [packed, stats.platforms[platform].downloadBytes])
      assert.ok(bytes <= 120 * 1024 && bytes > 90 * 1024, `${bytes}`);
  }
});

test('what cannot be done fails with its remedy', async () => {
  const box = sandbox({
    'a.ply': sampleCapturePly(500),
    'clear.ply': plyOf([disc([0, 0, 0], [0, 1, 0], 1, [1, 1, 1], 0.001)]),
  });
  assert.match((await convert(box, 'a.ply', { maxDownload: '1KB' })).error.message, 'Raise maxDownload');
  assert.is((await convert(box, 'clear.ply')).error.code, 'nothing-drawn');
  const { stderr } = await box.start(
    ['convert', 'a.ply', '--to', 'vrchat', '--out', 'out', '--set', 'vrchat.platforms=quest'],
    { env: { VRKILN_ADAPTER: 'none' } },
  ).done;
  assert.match(stderr, 'its fit to false');
});

test('one splat is enough', async () => {
  const { stats } = await built(
    { 'a.ply': plyOf([disc([0, 0, 0], [0, 1, 0], 1, [1, 1, 1])]) },
    { lods: true, collider: true },
  );
  assert.equal([stats.platforms.pc.splats, stats.platforms.quest.splats], [1, 1]);
});

for (const unitypackage of [false, true]) {
  test(`.vrchat.json is an input${unitypackage ? ', beside its package' : ''}`, async () => {
    const box = await built({ 'a.ply': plyOf(ball(700, 0.5, white, [1, 2, 3])) }, { unitypackage });
    assert.is(
      filesIn(box.out).some((name) => name.endsWith('.prefab')),
      !unitypackage,
    );
    const { stdout, stderr } = await box.vrkiln('inspect', 'out/a.ply.vrchat.json', '--json');
    assert.match(stdout, /"format":\s*"vrchat"/, stderr);
    assert.match(stdout, /"splats":\s*700/);
    const { code } = await box.vrkiln('convert', 'out/a.ply.vrchat.json', '--to', 'ply', '--out', 'back');
    assert.is(code, 0);
    const { uprightBounds } = box.json('back/report.json').assets[0].stats;
    assert.equal(
      uprightBounds.max.map((value) => Math.round(10 * value)),
      [15, 25, 35],
    );
  });
}

test('a .vrchat.json whose texture is cut short names the cause', async () => {
  const box = await built({ 'a.ply': plyOf(ball(700, 0.5, white)) });
  box.write('out/a.ply.pc.splats.asset', box.text('out/a.ply.pc.splats.asset').slice(0, 3001));
  const { code, stdout, stderr } = await box.vrkiln('inspect', 'out/a.ply.vrchat.json');
  assert.is(code, 1);
  assert.match(stdout + stderr, 'Build the vrchat output again');
});

test.run();
