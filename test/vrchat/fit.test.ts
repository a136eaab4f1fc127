import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { sandbox } from '../support/sandbox.ts';
import { disc, plyOf } from './captures.ts';
import { likeness, viewFrom } from './player.ts';
import { readPrefab } from './prefab.ts';
import { convert, preview } from './support.ts';
import { player, withPlayer } from './with-player.ts';

const CAMERA = { eye: [0.6, 0.7, 1.1], target: [0, 0.3, 0], size: 320 };
const SHOT = { size: CAMERA.size, views: [viewFrom(CAMERA.eye, CAMERA.target)] };

/** A thick board of light and dark splats, which linear blending washes out, and whose order turns with the eye. */
function board() {
  const random = seededRandom(5);
  return Array.from({ length: 1203 }, () => {
    const grey = random() < 0.5 ? 0.1 : 0.9;
    return disc([random() - 0.5, 0.6 * random(), 0.03 * random()], [0, 0, 1], 0.015, [grey, grey, 0.5], 0.5);
  });
}

withPlayer(test)('the fit makes up for linear blending, and the report says how well', async () => {
  const box = sandbox({ 'a.ply': plyOf(board()) });
  const truth = await preview(box, 'a.ply', CAMERA, '--set', 'up=-y');
  const scores = [];
  for (const fit of [false, true]) {
    const { stats } = await convert(box, 'a.ply', { fit, platforms: 'pc' });
    const { renderers } = readPrefab(box.path('out'), 'a.ply.pc.prefab');
    const drawn = await player.draw(renderers, SHOT);
    scores.push(likeness(truth, drawn));
    if (!fit) continue;
    assert.ok(Math.abs(stats.platforms.pc.likeness - scores[1]) < 3, `${stats.platforms.pc.likeness} for ${scores[1]}`);
    assert.ok(likeness(await preview(box, 'out/a.ply.vrchat.json', CAMERA), drawn) > 42);
  }
  assert.ok(scores[1] > scores[0] + 4, `${scores}`);
});

withPlayer(test)('fitted swatches are far more like the capture, and keep within maxDownload', async () => {
  const box = sandbox({ 'a.ply': plyOf(board().slice(0, 300)) });
  const truth = await preview(box, 'a.ply', CAMERA, '--set', 'up=-y');
  const scores = [];
  for (const fit of [false, true]) {
    const { stats } = await convert(box, 'a.ply', { fit, platforms: 'quest', maxDownload: '8KB' });
    const { renderers } = readPrefab(box.path('out'), 'a.ply.quest.prefab');
    scores.push(likeness(truth, await player.draw(renderers, { ...SHOT, samples: 4 })));
    assert.ok(stats.platforms.quest.downloadBytes <= 8192);
    assert.is('likeness' in stats.platforms.quest, fit);
  }
  assert.ok(scores[1] > scores[0] + 2, `${scores}`);
});

test.run();
