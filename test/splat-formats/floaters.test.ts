import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ball, ground, plyOf, splatAt } from './shapes.ts';
import { assertAlike, decoded, loaded } from './support.ts';

async function assertCleaned(good, floaters) {
  const cleaned = await loaded(await plyOf([...floaters.slice(0, 3), ...good, ...floaters.slice(3)]), {
    removeFloaters: true,
    up: '-y',
  });
  assert.is(cleaned.length, good.length);
  assertAlike(cleaned, await decoded(await plyOf(good)));
}

test('far blobs go, alone or in knots, and all else stays as it was', async () => {
  await assertCleaned(
    ball(1480, 1),
    ball(20, (share) => 16 + 14 * share, { size: 1 }),
  );
  const knots = [
    [3, 0, 0],
    [-2, 4, 1],
    [0, -30, 9],
  ].flatMap((center) => ball(25, 0.05, {}, center));
  await assertCleaned(ball(6000, 1), knots);
});

test('haze goes, and faint splats on a surface stay', async () => {
  const haze = ball(60, (share) => 1.5 + 2 * share, { size: 0.5, opacity: 0.04 });
  await assertCleaned([...ball(5000, 1), ...ball(500, 1.02, { size: 0.2, opacity: 0.04 })], haze);
});

test('a sky stays, with the floaters under it gone', async () => {
  await assertCleaned(
    [...ball(6000, 1), ...ball(3000, 100, { size: 3 })],
    ball(30, (share) => 5 + 20 * share, { size: 0.2 }),
  );
});

test('a thin stalk and its loose leaves stay', async () => {
  const stalk = Array.from({ length: 60 }, (_, step) => splatAt([0, step / 30, 0], { size: 0.01 }));
  const leaf = (y) =>
    Array.from({ length: 24 }, (_, step) =>
      splatAt([0.35 + step / 60, y, (step % 3) / 40], { size: 0.01, thickness: 0.001 }),
    );
  await assertCleaned([...ground(6000, 1.5), ...stalk, ...[0.8, 1.4, 1.9].flatMap(leaf)], ball(5, 9));
});

test('a capture of one splat stays', () => assertCleaned([splatAt([1, 2, 3])], []));

test.run();
