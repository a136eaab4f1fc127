import { quat } from 'gl-matrix';
import sharp from 'sharp';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { applyPose } from '../../src/avatar/pose.ts';
import { standUpright } from '../../src/avatar/upright.ts';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { createNode, matrixOf, modelOfMesh, multiplyMatrices } from '../../src/data/model/nodes.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { largestDifference, open, rounded } from './support.ts';

const test = suite('standing upright');
const SMALL = { triangles: 3000, textureSize: 0, blendShapes: 0 };
const figure = decodeFbx(await sampleAvatarFbx(SMALL));
const TURNS = [
  [90, 0, 0],
  [-90, 0, 0],
  [0, 0, 90],
  [0, 0, -90],
  [180, 0, 0],
  [0, 0, 180],
  [0, 180, 0],
  [0, 90, 0],
  [40, 25, 70],
];

function turned(model, degrees) {
  const turn = matrixOf({ translation: [0, 0, 0], scale: [1, 1, 1], rotation: quat.fromEuler([], ...degrees) });
  const nodes = model.nodes.map((node) => ({ ...node, world: multiplyMatrices(turn, node.world) }));
  return { ...model, nodes, root: multiplyMatrices(turn, model.root) };
}

const renamed = (model, rename) => ({
  ...model,
  nodes: model.nodes.map((node, index) => ({ ...node, name: rename(node.name, index) })),
});

function assertAlwaysStands(model, imported, turns = TURNS) {
  for (const degrees of turns) {
    assert.equal(rounded(standUpright(turned(model, degrees), imported).root), rounded(model.root), `${degrees}`);
  }
}

test('the same avatar lying down, upside down, backwards or in centimetres gives the same picture', async () => {
  const variants = [
    {},
    { centimetresPerUnit: 1 },
    ...['z-up', 'lying', 'upside-down', 'backwards'].map((orientation) => ({ orientation })),
  ];
  const box = sandbox();
  for (const [index, variant] of variants.entries()) {
    box.write(`${index}.fbx`, await sampleAvatarFbx({ ...SMALL, textureSize: 128, ...variant }));
  }
  const inputs = variants.map((_, index) => `${index}.fbx`);
  const { code, stderr } = await box.vrkiln(
    'convert',
    ...inputs,
    '--to',
    'png',
    '--out',
    'out',
    '--set',
    'png.width=160',
    '--set',
    'png.height=160',
  );
  assert.is(code, 0, stderr);
  const [first, ...others] = await Promise.all(
    inputs.map((input) =>
      sharp(box.read(`out/${input}.png`))
        .raw()
        .toBuffer(),
    ),
  );
  for (const other of others) assert.ok(first.filter((value, at) => Math.abs(value - other[at]) > 2).length < 12);
});

test('bones are known in French and Japanese, and by a .meta map', () => {
  const translated = (words) => renamed(figure, (name, index) => words[name] ?? `b${index}`);
  // Without its arms the skeleton's shape says nothing, so only names can tell.
  const armless = (model) => ({
    ...model,
    nodes: model.nodes.map((node, index) =>
      /Shoulder|UpperArm/.test(figure.nodes[index].name) ? { ...node, parent: -1 } : node,
    ),
  });
  const french = { Hips: 'bassin', Head: 'tête', LeftFoot: 'pied gauche', RightFoot: 'pied droit' };
  const japanese = { Hips: '下半身', Head: '頭', LeftFoot: '左足首', RightFoot: '足首.R' };
  for (const words of [french, japanese]) assertAlwaysStands(armless(translated(words)));

  const nameless = armless(translated({}));
  const lying = turned(nameless, [90, 0, 0]);
  assert.is(standUpright(lying), lying);
  const nameOf = (bone) => `b${figure.nodes.findIndex(({ name }) => name === bone)}`;
  assertAlwaysStands(nameless, {
    hips: nameOf('Hips'),
    head: nameOf('Head'),
    leftFoot: nameOf('LeftFoot'),
    rightFoot: nameOf('RightFoot'),
  });
});

test("with no telling names, the skeleton's shape decides", () => {
  assertAlwaysStands(renamed(figure, (_, index) => `joint${index}`));
});

test('a stoop, or going on all fours, does not tilt an upright avatar', () => {
  const spine = figure.nodes.findIndex(({ name }) => name === 'Spine');
  for (const degrees of [35, 60, 90]) {
    const bent = applyPose(
      figure,
      new Map([[spine, { ...figure.nodes[spine], rotation: quat.fromEuler([], degrees, 0, 0) }]]),
    );
    assert.is(standUpright(bent), bent, `${degrees} degrees`);
  }
});

/** A model with one vertex on each bone that has a place. `bones` maps a name to its parent and that place. */
function rigged(bones) {
  const names = Object.keys(bones);
  const joints = names.flatMap((name, index) => (bones[name][1] ? [index] : []));
  const model = modelOfMesh('fbx', {
    name: 'skin',
    positions: Float32Array.from(joints.flatMap((joint) => bones[names[joint]][1])),
    indices: Uint32Array.of(0, 1, 2),
    submeshes: [{ start: 0, count: 3 }],
    blendShapes: [],
    influences: {
      offsets: Uint32Array.from([...joints.keys(), joints.length]),
      joints: Uint32Array.from(joints.keys()),
      weights: new Float32Array(joints.length).fill(1),
    },
  });
  model.nodes[0].skin = { joints: joints.map((joint) => joint + 1), inverseBinds: new Float32Array(), trusted: false };
  model.nodes.push(...names.map((name) => createNode({ name, parent: names.indexOf(bones[name][0]) + 1 })));
  return model;
}

test('animals, and accessories on a humanoid skeleton, keep their axes', () => {
  const hindLeg = (side, x) => ({
    [`Hip_${side}`]: ['Root', [x, 0.18, -0.24]],
    [`Ankle_${side}`]: [`Hip_${side}`, [x, 0.01, -0.32]],
  });
  const dog = {
    Root: [],
    Spine: ['Root', [0, 0.34, 0.04]],
    Head: ['Spine', [0, 0.54, 0.39]],
    ...hindLeg('L', 0.1),
    ...hindLeg('R', -0.1),
  };
  const chick = {
    Pelvis: ['', [0, 0.15, -0.02]],
    Head: ['Pelvis', [0, 0.21, 0.11]],
    Leg_L: ['Pelvis', [0.03, 0.09, -0.01]],
    Leg_R: ['Pelvis', [-0.03, 0.09, -0.01]],
  };
  const hair = {
    Hips: [],
    Spine: ['Hips'],
    Chest: ['Spine'],
    Neck: ['Chest', [0, 1.6, -0.1]],
    Head: ['Neck', [0, 1.62, 0.05]],
    Bun: ['Head', [0, 1.7, 0]],
  };
  for (const [name, bones] of Object.entries({ dog, chick, hair })) {
    const model = rigged(bones);
    assert.is(standUpright(model), model, name);
  }
});

test('a model with no skeleton keeps its axes', () => {
  const statue = turned({ ...figure, nodes: figure.nodes.map((node) => ({ ...node, skin: undefined })) }, [90, 0, 0]);
  assert.is(standUpright(statue), statue);
});

/** Each with its height in metres, and the way that it faces in its file. */
const CORPUS = [
  ['fbx-barbarian/blender_293_barbarian_7400_binary.fbx', 12.3, [0, 0, 1]],
  ['fbx-dude-tga/dude.fbx', 0.74, [0, 0, 1]],
  ['fbx-kenney-maya/maya_kenney_character_7700_binary.fbx', 3.76, [0, 0, 1]],
  ['fbx-oo-nyan/Assets/oO-nyan/models/oO-nyan.fbx', 1.44, [0, 0, 1]],
  ['fbx-rocketbox-male17/Assets/Rocketbox/Adults/Male_Adult_17/Export/Male_Adult_17.fbx', 1.81, [0, 0, 1]],
  ['fbx-rpm-template/Assets/ReadyPlayerMe/Models/RPM_Template_Mesh_XR.fbx', 1.87, [0, 0, 1]],
  ['glb-rpm-male/male.glb', 1.86, [0, 0, 1]],
  ['glb-valid-meshopt/AIAN_F_1_Casual.glb', 1.73, [0, 0, 1]],
  ['gltf-cesiumman-draco/CesiumMan.gltf', 1.51, [1, 0, 0]],
  ['vrm0-cool-banana/cool_banana.vrm', 1.81, [0, 0, -1]],
  ['vrm0-cool-loops/cool_loops.vrm', 1.8, [0, 0, -1]],
];
for (const [path, height, [x, , z]] of CORPUS) {
  withShared(test)(`${path.split('/')[0]} stands facing +Z however it is turned`, async () => {
    const { source, stats } = await open(shared(`corpus/avatars/${path}`), {}, { width: 64, height: 64 });
    assert.ok(Math.abs(stats.height / height - 1) < 0.02, `${stats.height} m`);
    const expected = turned(source.unturned, [0, (-Math.atan2(x, z) * 180) / Math.PI, 0]);
    assert.ok(largestDifference(source.model.root, expected.root) < 1e-6);
    assertAlwaysStands(source.model, {}, TURNS.slice(0, -1));
  });
}

test.run();
