import sharp from 'sharp';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarVrm } from '../../src/cli/samples/avatar-vrm.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/models/load.ts';
import { scene } from '../../src/outputs/portrait/build.ts';
import { portrait } from '../../src/outputs/portrait/descriptor.ts';
import { eyeOf, fitCamera, slopeOf } from '../../src/render/camera.ts';
import { sandbox } from '../support/sandbox.ts';
import { manikin, manikinBones } from './manikin.ts';
import { squareGltf } from './support.ts';

const test = suite('portraits');

/** The camera, and the heights that the picture spans at its target. */
async function shot(file, given = {}, job = {}) {
  const options = portrait.options.parse(given);
  const path = sandbox({ 'a.gltf': file }).path('a.gltf');
  const { value } = await standalone({}, async (context) => scene(await load(path, job, context), options, context));
  const orbit = fitCamera(value.framing, options);
  const half = orbit.distance * slopeOf(orbit.fieldOfView);
  const widest = Math.max(...value.framing.points.filter((_, at) => at % 3 === 0));
  return { orbit, widest, bottom: orbit.target[1] - half, top: orbit.target[1] + half };
}

const within = (value, least, most) =>
  assert.ok(value > least && value < most, `${value} is not from ${least} to ${most}`);

test('each frame holds the head and its hat, from the front and level with the face', async () => {
  const hat = { name: 'Hat', parent: 'Head', at: [0, 1.72, 0], to: [0, 1.9, 0], radius: 0.08 };
  const braid = { name: 'Braid', parent: 'Head', at: [0, 1.6, -0.2], to: [0, 0.5, -0.2], radius: 0.03 };
  const file = manikin([...manikinBones(), hat, braid]);
  for (const [frame, least, most] of [
    ['head', 1.3, 1.48],
    ['bust', 0.95, 1.25],
    ['body', -0.2, 0],
  ]) {
    const { orbit, top, bottom } = await shot(file, { frame });
    within(top, 1.91, 2.1);
    within(bottom, least, most);
    within(eyeOf(orbit)[1], 1.55, 1.72);
    assert.equal([orbit.yaw, orbit.fieldOfView], [90, 18]);
  }
});

test("it is relaxed, unless its own pose or the job's says otherwise", async () => {
  const cases = [
    [{}, {}, false],
    [{ pose: 'saved' }, {}, true],
    [{}, { pose: 'saved' }, true],
    [{ pose: 'relaxed' }, { pose: 'saved' }, false],
  ];
  for (const [own, job, isSpread] of cases) {
    assert.is((await shot(manikin(), { frame: 'body', ...own }, job)).widest > 0.6, isSpread);
  }
});

test('a mascot that is all head, and a thing that is no humanoid, are shown whole', async () => {
  const ring = manikinBones().map((bone) => (bone.name === 'Head' ? { ...bone, to: [0, 0.3, 0] } : bone));
  const json = JSON.parse(manikin(ring));
  json.skins[0].joints = ring.map(({ name }, joint) => (/Hand/.test(name) ? joint : 4));
  within((await shot(JSON.stringify(json))).bottom, -1, 0.3);
  const { top, bottom, orbit } = await shot(squareGltf());
  assert.ok(top > 1 && bottom < 0 && orbit.yaw < 90);
});

test("a job writes it at VRChat's size, in the format that is asked for", async () => {
  const box = sandbox({
    'cat.vrm': await sampleAvatarVrm({ triangles: 2000, textureSize: 64 }),
    'm.yaml': `jobs:
      a: { models: cat.vrm, expression: aa, outputs: [portrait] }
      b: { models: cat.vrm, outputs: { portrait: { format: jpg, width: 40, height: 30 } } }
      c: { models: cat.vrm, outputs: { portrait: { format: webp, width: 40, height: 30, frame: head } } }`,
  });
  const { assets } = JSON.parse((await box.vrkiln('run', 'm.yaml', '--json')).stdout);
  const files = await Promise.all(
    assets.map(async ({ outputs: [{ path }], warnings }) => {
      const { format, width, height } = await sharp(box.read(`out/${path}`)).metadata();
      return [path, format, width, height, warnings.length];
    }),
  );
  assert.equal(files, [
    ['a/cat.vrm.portrait.png', 'png', 1200, 900, 0],
    ['b/cat.vrm.portrait.jpg', 'jpeg', 40, 30, 0],
    ['c/cat.vrm.portrait.webp', 'webp', 40, 30, 0],
  ]);
});

test.run();
