import { glMatrix, vec3 } from 'gl-matrix';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeAsciiFbx, encodeBinaryFbx } from '../../src/cli/samples/fbx-writer.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/models/load.ts';
import { sandbox } from '../support/sandbox.ts';
import { fbxClip, manikin, manikinBones } from './manikin.ts';
import { failureOf, largestDifference, rounded, squareGltf } from './support.ts';

const test = suite('humanoid poses');
const DOWN = [0, -1, 0];
const degrees = (first, second) => glMatrix.toDegree(vec3.angle(first, second));

/** `boxOf` gives a bone's eight vertices as they are drawn, and `directionOf` the way that they run. */
async function posed(bones, options, { files = {}, ...shape } = {}) {
  const box = sandbox({ 'a.gltf': manikin(bones, shape), ...files });
  const pose = options.pose in files ? box.path(options.pose) : options.pose;
  const { value: source, warnings } = await standalone({}, (context) =>
    load(box.path('a.gltf'), { ...options, pose }, context),
  );
  const { positions } = bakeModel(source.model)[0].mesh;
  const boxOf = (wanted) => positions.slice(bones.findIndex(({ name }) => name === wanted) * 24).slice(0, 24);
  const directionOf = (name) => vec3.subtract([], boxOf(name).subarray(6), boxOf(name));
  return { source, warnings, positions, boxOf, directionOf };
}

const RELAXED = { pose: 'relaxed' };

test('the map has forearms, hands and fingers, by name or by shape alone', async () => {
  const bones = manikinBones();
  for (const rename of [(name) => `mixamorig:${name}`, (_, index) => `joint${index}`]) {
    const { figure } = (await posed(bones, {}, { rename })).source;
    const roles = ['chest', 'leftUpperArm', 'leftLowerArm', 'leftHand', 'leftThumbProximal', 'leftLittleDistal'];
    const names = ['Spine1', 'LeftArm', 'LeftForeArm', 'LeftHand', 'LeftHandThumb1', 'LeftHandPinky3'];
    assert.equal(
      roles.map((role) => figure.saved.nodes[figure.humanoid[role]]?.name),
      names.map((wanted) =>
        rename(
          wanted,
          bones.findIndex(({ name }) => name === wanted),
        ),
      ),
    );
  }
});

test('a T and an A relax alike: arms down, elbows forward and fingers toward the thighs', async () => {
  const [fromT, fromA] = await Promise.all([0, 0.7].map((droop) => posed(manikinBones({ droop }), RELAXED)));
  assert.ok(largestDifference(fromT.positions, fromA.positions) < 0.01);
  const { directionOf } = fromT;
  for (const [side, x] of [
    ['Left', 1],
    ['Right', -1],
  ]) {
    const [arm, forearm, fingertip] = ['Arm', 'ForeArm', 'HandMiddle3'].map((name) => directionOf(side + name));
    assert.ok(degrees(arm, DOWN) < 20 && arm[0] * x > 0);
    assert.ok(degrees(arm, forearm) > 5 && degrees(arm, forearm) < 25 && forearm[2] > 0);
    assert.ok(degrees(forearm, fingertip) > 25 && fingertip[0] * x < 0);
  }
});

test('the arms stay clear of a wide skirt', async () => {
  const { boxOf, directionOf } = await posed(manikinBones({ hipRadius: 0.42 }), RELAXED);
  const low = ['LeftHand', 'LeftHandMiddle3', 'LeftHandThumb3'].flatMap((name) =>
    Array.from({ length: 8 }, (_, at) => boxOf(name).subarray(at * 3)),
  );
  assert.ok(low.every(([x, y]) => x > 0.42 || y > 0.95));
  assert.ok(degrees(directionOf('LeftArm'), DOWN) < 45);
});

test("an outfit's own skeleton, and a sleeve that hangs beside the arm, go along", async () => {
  const body = manikinBones();
  const outfit = body.map((bone) => ({
    ...bone,
    name: `Coat_${bone.name}`,
    parent: bone.parent && `Coat_${bone.parent}`,
  }));
  const sleeve = { ...body.find(({ name }) => name === 'LeftArm'), name: 'Aim' };
  const { boxOf, directionOf } = await posed([...body, ...outfit, sleeve], RELAXED);
  assert.ok(degrees(directionOf('LeftArm'), DOWN) < 20);
  for (const [own, other] of [
    ['LeftArm', 'Aim'],
    ['RightHandIndex3', 'Coat_RightHandIndex3'],
    ['Spine', 'Coat_Spine'],
  ]) {
    assert.ok(largestDifference(boxOf(own), boxOf(other)) < 1e-4, other);
  }
});

test("a frame of another humanoid's clip points the limbs as it does, from another rest pose", async () => {
  const rig = manikinBones();
  const files = {
    'wave.gltf': manikin(rig, { turns: { LeftForeArm: [0, 0, 80] } }),
    'wave.fbx': encodeBinaryFbx(fbxClip(rig, 'LeftForeArm', 80)),
    'text.fbx': encodeAsciiFbx(fbxClip(rig, 'LeftForeArm', 80)),
  };
  for (const pose of Object.keys(files)) {
    for (const [poseTime, raised] of [
      [undefined, 0],
      [0.5, 40],
      [9, 80],
    ]) {
      const { directionOf } = await posed(
        manikinBones({ droop: 0.7 }),
        { pose, poseTime },
        { files, rename: (name) => `J_${name}` },
      );
      const angles = ['LeftArm', 'LeftForeArm', 'LeftHandMiddle2', 'RightArm'].map((name) =>
        Math.round(degrees(directionOf(name), DOWN)),
      );
      assert.equal(angles, [90, 90 + raised, 90 + raised, 90], `${pose} at ${poseTime}`);
    }
  }
});

test('a pose file that will not do says why', async () => {
  const files = { 'still.gltf': manikin(), 'wave.gltf': manikin(undefined, { turns: { Head: [9, 0, 0] } }) };
  const cases = [
    [{ pose: 'still.gltf' }, 'no-clip'],
    [{ pose: 'wave.gltf', poseClip: 'Walk' }, 'unknown-clip'],
  ];
  for (const [options, expected] of cases) {
    const { code, message } = await failureOf(posed(manikinBones(), options, { files }));
    assert.equal([code, message.includes(options.pose)], [expected, true]);
  }
});

test('an expression is a preset of either VRM, or blend shapes by name', async () => {
  const bones = manikinBones();
  const old = {
    VRM: {
      blendShapeMaster: {
        blendShapeGroups: [{ name: 'Joy', presetName: 'joy', binds: [{ mesh: 0, index: 0, weight: 50 }] }],
      },
    },
  };
  const current = {
    VRMC_vrm: {
      expressions: { preset: { happy: { morphTargetBinds: [{ node: bones.length, index: 0, weight: 0.5 }] } } },
    },
  };
  const cases = [
    [old, 'happy', 0.05],
    [old, ['joy', 'Smile'], 0.1],
    [current, { Joy: 0.5 }, 0.025],
    [undefined, 'smile', 0.1],
    [undefined, 'happy', 0.1],
  ];
  for (const [extensions, expression, lift] of cases) {
    const { positions } = await posed(bones, { expression }, { more: { extensions } });
    assert.equal(rounded([boundsOf([positions]).min[1]]), [lift]);
  }
  assert.is((await posed(bones, { expression: 'angry' })).warnings[0].code, 'no-expression');
  const { code, message } = await failureOf(posed(bones, { expression: 'Smiel' }));
  assert.equal([code, message.includes('"Smile"')], ['unknown-expression', true]);
});

test('up and facing overrule the guess', async () => {
  const upsideDown = await posed(manikinBones(), { up: '-y' });
  assert.equal([upsideDown.directionOf('Head')[1] < 0, upsideDown.boxOf('LeftToeBase')[2] > 0], [true, true]);
  assert.ok((await posed(manikinBones(), { facing: '-z' })).boxOf('LeftToeBase')[2] < 0);
  const path = sandbox({ 'a.gltf': squareGltf() }).path('a.gltf');
  const loading = (options) => standalone({}, (context) => load(path, options, context));
  const { model } = (await loading({ up: 'z' })).value;
  assert.equal(rounded(boundsOf([bakeModel(model)[0].mesh.positions]).min), [0, 0, -1]);
  assert.is((await failureOf(loading({ up: 'z', facing: '-z' }))).code, 'bad-option');
});

test.run();
