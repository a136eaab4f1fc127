import { basename } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { hashedId } from '../../src/unity/project/imported-model.ts';
import { fbx, importer, loadScene, MODEL_ROOT } from './support.ts';

const ABSENT_SHADER = link('f'.repeat(32), 4800000);

function saved({ shader = ABSENT_SHADER, fields = '', textures = {}, floats = {}, colors = {} }) {
  const list = (values, format) =>
    Object.entries(values)
      .map(([name, value]) => `\n    - ${name}:${format(value)}`)
      .join('');
  const file = new SceneWriter();
  const body = `  m_Name: Saved
  m_Shader: ${shader}
${fields}
  m_SavedProperties:
    m_TexEnvs:${list(textures, (guid) => `\n        m_Texture: ${link(guid, 2800000)}\n        m_Scale: {x: 2, y: 3}\n        m_Offset: {x: 0.5, y: 0}`)}
    m_Floats:${list(floats, (value) => ` ${value}`)}
    m_Colors:${list(colors, ([r, g, b, a = 1]) => ` {r: ${r}, g: ${g}, b: ${b}, a: ${a}}`)}`;
  file.add(21, 'Material', body, '2100000');
  return String(file);
}

/** The material of a cube; undefined where the cube is not drawn. */
async function materialOf(text, project = new ProjectWriter()) {
  const scene = new SceneWriter();
  scene.object('Cube', { mesh: shape('cube'), materials: [link(project.add('Saved.mat', text), 2100000)] });
  return (await loadScene(project, scene)).drawn[0]?.materials[0];
}

const imageOf = ({ texture }) => basename(texture.image.names[0]);

test('colours are linear, and textures keep their tiling and wrapping', async () => {
  const project = new ProjectWriter();
  const image = project.add('Wood.png', '', 'TextureImporter:\n  textureSettings:\n    wrapU: 1\n    wrapV: -1\n');
  const material = await materialOf(
    saved({ textures: { _MainTex: image }, colors: { _Color: [0.5, 1, 4, 0.2] } }),
    project,
  );
  assert.equal(
    material.color.map((value) => value.toFixed(3)),
    ['0.214', '1.000', '1.000', '1.000'],
  );
  assert.equal(
    [imageOf(material), material.texture.uvTransform, material.texture.wrap],
    ['Wood.png', [2, 0, 0, 3, 0.5, 0], ['clamp', 'repeat']],
  );
});

test('values left over from an earlier shader are not used', async () => {
  const project = new ProjectWriter();
  const values = {
    textures: { _MainTex: project.add('Main.png', ''), _BaseMap: project.add('Base.png', '') },
    colors: { _Color: [1, 0, 0], _BaseColor: [0, 1, 0] },
    floats: { _Surface: 0 },
  };
  const builtIn = (id) => link('0000000000000000f000000000000000', id);
  const own = link(
    project.add(
      'Own.shader',
      'Shader "Own" { Properties {\n// _Color ("", Color) = (1,1,1,1)\n_BaseMap ("", 2D) = "" {} } SubShader { Pass {} } }',
    ),
    4800000,
  );
  const look = async (shader) => {
    const material = await materialOf(saved({ ...values, shader }), project);
    return [imageOf(material), ...material.color.slice(0, 3)];
  };
  assert.equal(await look(ABSENT_SHADER), ['Base.png', 0, 1, 0]);
  assert.equal(await look(builtIn(46)), ['Main.png', 1, 0, 0]);
  assert.equal(await look(builtIn(10752)), ['Main.png', 1, 1, 1]);
  assert.equal(await look(own), ['Base.png', 1, 1, 1]);
});

test('the alpha mode follows the material, or the main pass of its shader', async () => {
  const modeOf = async (floats, subShader?, alpha = 0.5) => {
    const project = new ProjectWriter();
    const source = `Shader "A" { Properties { _Color ("", Color) = (1,1,1,1)\n_DstBlend ("", Int) = 0 } SubShader { ${subShader} } }`;
    const shader = subShader && link(project.add('A.shader', source), 4800000);
    return (await materialOf(saved({ shader, floats, colors: { _Color: [1, 1, 1, alpha] } }), project))?.alphaMode;
  };
  assert.is(await modeOf({ _Surface: 0, _DstBlend: 0 }, undefined, 0), 'opaque');
  assert.is(await modeOf({}, undefined, 0), undefined);
  assert.is(await modeOf({ _Mode: 1, _DstBlend: 0 }), 'mask');
  assert.is(await modeOf({ _Mode: 2, _DstBlend: 10 }), 'blend');
  assert.is(await modeOf({ _Mode: 2, _DstBlend: 10 }, undefined, 0), undefined);
  assert.is(await modeOf({ _lilToonVersion: 44, _AlphaToMask: 1, _DstBlend: 0 }), 'mask');
  assert.is(
    await modeOf({ _DstBlend: 10 }, 'Tags {"RenderType" = "TransparentCutout" "Queue" = "AlphaTest+10"} UsePass "B"'),
    'blend',
  );
  assert.is(await modeOf({ _DstBlend: 10 }, 'Pass { ColorMask 0 } Pass { Blend [_SrcBlend] [_DstBlend] }'), 'blend');
  assert.is(
    await modeOf({ _DstBlend: 10 }, 'Pass { } Pass { Tags {"LightMode" = "ForwardAdd"} Blend One One }'),
    'opaque',
  );
  assert.is(await modeOf({ _DstBlend: 0 }, 'Pass { Blend SrcAlpha OneMinusSrcAlpha }'), 'blend');
  assert.is(await modeOf({}, 'Pass { ColorMask 0 }'), undefined);
});

test('what is cut out entirely is neither counted nor framed', async () => {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  const materials = [project.material('Clear', [1, 1, 1, 0], { floats: { _Mode: 1 } })];
  scene.object('Barrier', { mesh: shape('cube'), materials });
  assert.is((await loadScene(project, scene)).stats.meshes, 0);
});

test('a variant inherits what it does not set, and may not be its own parent for ever', async () => {
  const project = new ProjectWriter();
  const parent = project.add(
    'Parent.mat',
    saved({ textures: { _MainTex: project.add('Main.png', '') }, colors: { _Color: [1, 0, 0] } }),
  );
  const variantOf = (guid) => saved({ fields: `  m_Parent: ${link(guid, 2100000)}`, colors: { _Color: [0, 0, 1] } });
  const material = await materialOf(variantOf(parent), project);
  assert.equal([imageOf(material), material.color], ['Main.png', [0, 0, 1, 1]]);
  assert.equal((await materialOf(variantOf(project.add('Saved.mat', '')), project)).color, [0, 0, 1, 1]);
});

test("Unity 5's layout of properties is read", async () => {
  const colors =
    'm_Colors:\n      data:\n        first:\n          name: _Color\n        second: {r: 0, g: 1, b: 0, a: 1}';
  assert.equal((await materialOf(saved({}).replace('m_Colors:', colors))).color, [0, 1, 0, 1]);
});

test("a slot takes its own material, then the remap, then the model's, then grey", async () => {
  const project = new ProjectWriter();
  const remap = `  externalObjects:\n  - first:\n      type: UnityEngine:Material\n      name: Remapped\n    second: ${project.material('Red', [1, 0, 0, 1])}\n`;
  const model = fbx([{ name: 'A', material: 'Remapped' }, { name: 'B', material: 'Own' }, { name: 'C' }]);
  const guid = project.add('Model.fbx', model, importer({}, remap));
  const scene = new SceneWriter();
  const mesh = link(guid, hashedId('Mesh', 'A'));
  for (const material of [
    project.material('Green', [0, 1, 0, 1]),
    link('e'.repeat(32), 2100000),
    link(guid, hashedId('Material', 'Own')),
  ]) {
    scene.object('Thing', { mesh, materials: [material] });
  }
  scene.instance(guid, MODEL_ROOT);
  const { drawn } = await loadScene(project, scene);
  assert.equal(
    drawn.map(({ materials }) => materials[0].name),
    ['Green', 'Red', 'Own', 'Red', 'Own', 'grey'],
  );
});

test('an old model finds its materials by name in a Materials folder', async () => {
  const project = new ProjectWriter();
  project.material('Brick', [1, 0, 0, 1]);
  const scene = new SceneWriter();
  const settings = '  materials:\n    importMaterials: 1\n    materialName: 0\n    materialSearch: 1\n';
  scene.instance(
    project.add('Houses/Model.fbx', fbx([{ name: 'A', material: 'Brick' }]), importer({}, settings)),
    MODEL_ROOT,
  );
  assert.equal((await loadScene(project, scene)).drawn[0].materials[0].color, [1, 0, 0, 1]);
});

test.run();
