import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PartAssets } from '../../src/capture/slapsplat/part-assets.ts';
import { splitForPrecision } from '../../src/capture/swatch/split.ts';
import { readSwatches } from '../../src/capture/swatch/swatches.ts';
import { plainLayout } from '../../src/data/splat/source.ts';
import { pack } from './pack.ts';
import { assertFaithful, makeSplats, plyOf } from './support.ts';

async function partsOf(count, change) {
  const splats = makeSplats(count, { degree: 1, change });
  const { sidecar, stats } = await pack(plyOf(splats), { sh: true });
  return { parts: assertFaithful(splats, sidecar), stats };
}

const scaled = (values, factor) => values.map((value) => value * factor);
const moved = (values, by) => values.map((value) => value + by);

/** A 30 cm object, and the last `skyCount` splats on a sphere of radius 240. */
const inSky = (objectCount, objectLog, skyLog) => (splat, index) => {
  const isSky = index >= objectCount;
  splat.position = scaled(splat.position, isSky ? 240 / Math.hypot(...splat.position) : 0.15);
  splat.scale = moved(splat.scale, isSky ? skyLog : objectLog);
};

for (const [name, objectCount, objectLog, skyLog] of [
  ['fine splats under large ones', 3000, -3, 6],
  ['splats of one size', 2000, 1, 1],
  ['few splats in a dense sky', 150, -3, -1],
  ['a single stray splat', 3999, 0, 0],
]) {
  test(`an object in a sky sphere keeps its own grid: ${name}`, async () => {
    const { parts, stats } = await partsOf(4000, inSky(objectCount, objectLog, skyLog));
    const object = parts.find(({ count }) => count === objectCount);
    assert.ok(object.extent <= 0.3);
    assert.ok(parts.length <= 2 || skyLog < 0);
    assert.ok(Math.min(...stats.partPositionErrorsMm) < 0.003);
  });
}

test('two objects far apart each get a box', async () => {
  const { parts } = await partsOf(2000, (splat, index) => {
    splat.position[0] += index % 2 ? 3000 : 0;
  });
  assert.equal(
    parts.map(({ count, extent }) => [count, extent <= 2]),
    [
      [1000, true],
      [1000, true],
    ],
  );
});

test('a wide scan of small splats is halved, within a limit', async () => {
  const { parts } = await partsOf(6000, (splat) => {
    splat.position = scaled(splat.position, 3000);
  });
  assert.ok(parts.length >= 8 && parts.length <= 16);
  assert.ok(parts.every(({ extent }) => extent <= 3001));
});

test('a huge range of sizes is split by size', async () => {
  const { parts } = await partsOf(3000, (splat, _, random) => {
    splat.scale = moved(splat.scale, 20 * random() - 10);
  });
  assert.ok(parts.length >= 3 && parts.length <= 6);
});

for (const [name, count, change] of [
  ['one splat', 1, () => {}],
  ['splats at one point', 50, (splat) => splat.position.fill(2)],
  ['splats in a plane', 500, (splat) => splat.position.fill(0.25, 1, 2)],
  ['splats on a line', 500, (splat) => splat.position.fill(0, 1)],
  ['a capture far from the origin', 500, (splat) => Object.assign(splat, { position: moved(splat.position, 4e5) })],
  [
    'a microscopic capture',
    500,
    (splat) => Object.assign(splat, { position: scaled(splat.position, 1e-4), scale: moved(splat.scale, -9) }),
  ],
  [
    'a capture in millimetres',
    500,
    (splat) => Object.assign(splat, { position: scaled(splat.position, 1e3), scale: moved(splat.scale, 7) }),
  ],
  [
    'a few specks among ordinary splats',
    1000,
    (splat, index) => index < 5 && Object.assign(splat, { scale: moved(splat.scale, -9) }),
  ],
]) {
  test(`${name}: one part`, async () => {
    const { parts, stats } = await partsOf(count, change);
    assert.equal([parts.length, stats.parts], [1, 1]);
    assert.ok(parts[0].extent > 0 && Number.isFinite(parts[0].customScale));
  });
}

test('more splats than a harmonics texture holds are split, and only then', async () => {
  const count = 2048 * 2048 + 1;
  const layout = plainLayout(0);
  let left = count;
  const read = (rows) => {
    const taken = Math.min(left, rows.fill(1).length / layout.stride);
    left -= taken;
    return taken;
  };
  using swatches = await readSwatches({ count, shDegree: 0, layout, open: () => ({ read }) }, {}, {});
  const countsWith = (harmonics) => splitForPrecision(swatches, harmonics).map(({ members }) => members.length);
  assert.equal(countsWith(true), [2 ** 21 + 1, 2 ** 21]);
  assert.equal(countsWith(false), [count]);
});

test('a capture beyond what a worker can address is refused before it is read', async () => {
  const source = { count: 34e6, shDegree: 3, layout: plainLayout(3), open: () => assert.unreachable() };
  const error = await readSwatches(source, { harmonics: true, rotations: true }, {}).catch((thrown) => thrown);
  assert.is(error.code, 'too-large');
});

test('textures widen to stay within 8192, then 16384, and past that are refused', () => {
  const sidesOf = (count, withHarmonics) => {
    const assets = new PartAssets({ part: { frame: { count } }, swatches: { harmonics: {} } }, {}, withHarmonics);
    return [assets.image('a'), assets.order('a', false), ...(withHarmonics ? [assets.harmonics('a')] : [])]
      .map(({ parts }) =>
        parts[0]
          .match(/m_Width: (\d+)\s+m_Height: (\d+)/)
          .slice(1)
          .join('x'),
      )
      .join(' ');
  };
  assert.is(sidesOf(1025, true), '1024x2 2048x6 4096x8');
  assert.is(sidesOf(2048 * 2048, true), '2048x2048 4096x6144 8192x8192');
  assert.is(sidesOf(8192 * 1365, false), '2048x5460 8192x8190');
  assert.is(sidesOf(4096 * 4096, true), '4096x4096 8192x12288 16384x16384');
  assert.throws(() => sidesOf(4096 * 4096 + 1, true), /do not fit Unity's textures/);
});

test.run();
