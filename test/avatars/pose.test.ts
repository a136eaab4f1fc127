import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { catalog } from '../../src/engine/catalog.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { failureOf, largestDifference, open, rounded } from './support.ts';

const test = suite('posing');
const file = await sampleAvatarFbx({ triangles: 3000, textureSize: 0, blendShapes: 0, centimetresPerUnit: 1 });
const box = sandbox({ 'a.fbx': file });
const openFigure = (options) => open(box.path('a.fbx'), options);
const nodeOf = ({ source }, name) => source.model.nodes.find((node) => node.name === name);
const placeOf = (opened, name) => nodeOf(opened, name).world.subarray(12, 15);
const lengthOf = (opened, name) => Math.hypot(...nodeOf(opened, name).translation);

/** An unpacked prefab of the figure's nodes, as Unity mirrors them, with positions times `unit`. */
function prefab({ unit = 1, rotations = {}, prefix = '', nodes = decodeFbx(file).nodes }) {
  const objects = nodes.map((node, index) => {
    const [x, y, z] = node.translation.map((metres) => metres * unit);
    const [qx, qy, qz, qw] = rotations[node.name] ?? [
      node.rotation[0],
      -node.rotation[1],
      -node.rotation[2],
      node.rotation[3],
    ];
    return [
      prefix + node.name,
      index + 2,
      node.parent + 2,
      `{x: ${-x}, y: ${y}, z: ${z}}`,
      `{x: ${qx}, y: ${qy}, z: ${qz}, w: ${qw}}`,
    ];
  });
  const documents = [['Root', 1, 0, '{x: 0, y: 0, z: 0}', '{x: 0, y: 0, z: 0, w: 1}'], ...objects].map(
    ([name, id, parent, position, rotation]) => `--- !u!1 &${id + 1000}
GameObject:
  m_Name: ${name}
--- !u!4 &${id}
Transform:
  m_GameObject: {fileID: ${id + 1000}}
  m_LocalRotation: ${rotation}
  m_LocalPosition: ${position}
  m_LocalScale: {x: 1, y: 1, z: 1}
  m_Father: {fileID: ${parent}}
`,
  );
  box.write('pose.prefab', `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n${documents.join('')}`);
  return box.path('pose.prefab');
}

test('stretch moves only the bones strictly below a hinge, and the last match wins', async () => {
  const rest = await openFigure();
  const stretched = await openFigure({ stretch: ['*UpperLeg:3', 'Left*erLeg:2', 'LeftLowerLeg:1.5'] });
  const bones = ['LeftUpperLeg', 'LeftLowerLeg', 'LeftFoot', 'RightFoot', 'Head'];
  assert.equal(rounded(bones.map((name) => lengthOf(stretched, name) / lengthOf(rest, name))), [1, 2, 1.5, 3, 1]);
  const drop = placeOf(rest, 'RightFoot')[1] - placeOf(stretched, 'RightFoot')[1];
  assert.ok(drop > 0.5 && stretched.stats.height > rest.stats.height + drop * 0.9, 'the mesh follows');
});

test('a stretch of 1 changes nothing', async () => {
  const [rest, same] = [await openFigure(), await openFigure({ stretch: { Hips: 1 } })];
  assert.ok(largestDifference(rest.mesh.positions, same.mesh.positions) < 1e-5);
});

test('a hinge that matches nothing lists near names, and a bad factor is refused', async () => {
  assert.match((await failureOf(openFigure({ stretch: 'Hps:2' }))).message, /"Hps".*nearest are "Hips"/);
  assert.is((await failureOf(openFigure({ stretch: 'H.ps:2' }))).code, 'unknown-bone');
  for (const stretch of ['Hips', 'Hips:0', 'Hips:-1', 'Hips:Infinity', ':2'])
    assert.not.ok(catalog.models.job.safeParse({ stretch }).success);
  assert.ok(catalog.models.job.safeParse({ stretch: 'mixamorig:Hips:2' }).success);
});

test("a prefab's rotation raises the arm that it names, whatever its unit", async () => {
  const rest = await openFigure();
  // In Unity the left arm points along -X, and a turn of -90 degrees about Z lifts it.
  const rotations = { LeftUpperArm: [0, 0, -Math.SQRT1_2, Math.SQRT1_2] };
  const posed = await openFigure({ pose: prefab({ rotations }) });
  assert.ok(placeOf(posed, 'LeftHand')[1] > placeOf(rest, 'LeftHand')[1] + 0.2);
  assert.equal(placeOf(posed, 'RightHand'), placeOf(rest, 'RightHand'));
  assert.ok(largestDifference(posed.mesh.positions, rest.mesh.positions) > 0.2);
  const inCentimetres = await openFigure({ pose: prefab({ rotations, unit: 100 }) });
  assert.ok(largestDifference(posed.mesh.positions, inCentimetres.mesh.positions) < 1e-4);
});

test("a prefab with none of the model's bones is an error", async () => {
  const { code, message } = await failureOf(openFigure({ pose: prefab({ prefix: 'x' }) }));
  assert.is(code, 'unknown-bone');
  assert.match(message, 'pose.prefab');
});

/** How far, in metres, a corpus prefab moves any vertex of its model. */
async function movement(folder, model, pose) {
  const inFolder = (path) => shared(`corpus/avatars/${folder}/${path}`);
  const [rest, posed] = [await open(inFolder(model)), await open(inFolder(model), { pose: inFolder(pose) })];
  return largestDifference(rest.mesh.positions, posed.mesh.positions);
}

withShared(test)('its own prefab leaves Rocketbox exactly at rest', async () => {
  const model = 'Adults/Male_Adult_17/Export/Male_Adult_17.fbx';
  assert.is(await movement('fbx-rocketbox-male17/Assets/Rocketbox', model, 'Ubiq Rocketbox Avatar.prefab'), 0);
});

withShared(test)('a prefab in other units does not explode Ready Player Me', async () => {
  const model = 'Models/RPM_Template_Mesh_XR.fbx';
  const moved = await movement('fbx-rpm-template/Assets/ReadyPlayerMe', model, 'Ubiq ReadyPlayerMe Avatar.prefab');
  assert.ok(moved < 0.25, `${moved} m`);
});

withShared(test)('a variant of a variant poses oO-nyan', async () => {
  assert.ok((await movement('fbx-oo-nyan/Assets/oO-nyan', 'models/oO-nyan.fbx', 'oO-kagemaru.prefab')) < 0.001);
});

withShared(test)('a VRM 0.x is at rest in the prefab that mirrors its Z', async () => {
  const path = shared('corpus/avatars/vrm0-cool-banana/cool_banana.vrm');
  const rest = await open(path);
  const nodes = rest.source.unturned.nodes.map(({ translation: [x, y, z], ...node }) => ({
    ...node,
    translation: [-x, y, -z],
  }));
  const posed = await open(path, { pose: prefab({ nodes }) });
  assert.ok(largestDifference(rest.mesh.positions, posed.mesh.positions) < 1e-4);
});

test.run();
