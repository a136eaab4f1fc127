import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { measure, viewsAround } from './measure.ts';
import { payloadOf, readPrefab } from './prefab.ts';
import { convert, hasXz, lzmaSize } from './support.ts';
import { player } from './with-player.ts';

const withAll = player && hasXz ? withShared(test) : test.skip;

withAll('a real plant reaches 30 dB in its own shader, within 20 bytes a splat', async () => {
  const box = sandbox();
  const input = shared('corpus/splats/lastchance.splat');
  const { stats } = await convert(box, input, { fit: true, platforms: 'pc' }, { to: 'vrchat,ply' });
  const prefab = readPrefab(box.path('out'), 'lastchance.splat.pc.prefab');
  const { pixels: score } = await measure(
    box.path('out/lastchance.splat.ply'),
    prefab,
    viewsAround(stats.subjectBounds, 3),
  );
  assert.ok(score >= 30, `${score} dB`);
  const { splats, downloadBytes } = stats.platforms.pc;
  const packed = lzmaSize(payloadOf(prefab));
  assert.ok(
    packed <= 20 * splats && Math.abs(downloadBytes / packed - 1) < 0.15,
    `${packed} bytes, for ${downloadBytes}`,
  );
});

test.run();
