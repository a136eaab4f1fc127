import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { encodeMaterial } from '../../src/unity/write/material.ts';
import { flatImage } from '../avatars/support.ts';
import { assertNear, byteOf } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { show } from './support.ts';

const test = suite('Unity shaders');
const host = new GpuHost();
test.after(() => host.close());

const SHADERS = {
  lil: 'df12117ecd77c31469c224178886498e',
  lilCutout: '85d6126cae43b6847aff4b13f4adb8ec',
  lilTransparent: '165365ab7100a044ca85fc8c33548a62',
  lilOutline: 'efa77a80ca0344749b4f19fdd5891cbe',
  fakeShadow: '00795bf598b44dc4e9bd363348e77085',
  toonLit: 'affc81f3d164d734d8f13053effb1c5c',
  toonStandard: 'e765db0afa7ecfc44ade2e4e2491f65a',
  mtoon: '1a97144e4ad27a04aafd70f7b915cedb',
  standard: '0000000000000000f000000000000000',
  absent: 'f'.repeat(32),
};
const [RED, GREEN, BLUE, WHITE] = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
  [1, 1, 1, 1],
];

/** Shapes, each within the next, with materials whose shaders are not in the project. A texture is a colour's name. */
async function showShells(materials, mesh = 'cube') {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  const parent = scene.object('Avatar').transform;
  for (const [index, { shader, textures = {}, tags = '', ...values }] of materials.entries()) {
    const slots = {};
    for (const [slot, color] of Object.entries(textures)) {
      const guid = color ? project.add(`${color}.png`, await flatImage(color)) : 'e'.repeat(32);
      slots[slot] = { fileID: 2800000, guid, type: 3 };
    }
    const fileID = shader === 'standard' ? 46 : 4800000;
    const text = encodeMaterial({
      ...{ name: 'Skin', keywords: [], renderQueue: -1, floats: {}, colors: {}, ...values },
      shader: { fileID, guid: SHADERS[shader], type: 3 },
      textures: slots,
    }).replace('stringTagMap: {}', `stringTagMap: {${tags}}`);
    const material = link(project.add(`${index}.mat`, text), 2100000);
    scene.object('Shell', { parent, mesh: shape(mesh), materials: [material], scale: Array(3).fill(1 + index / 10) });
  }
  project.add('A.prefab', String(scene));
  return show(host, sandbox(project.files).path('Assets/A.prefab'));
}

const red = { shader: 'lil', colors: { _Color: RED } };
const poiyomi = (values) => ({ shader: 'absent', tags: 'OriginalShader: .poiyomi/Poiyomi Toon', ...values });
const ALL_SHADE = { _ShadowBorder: 1, _ShadowBlur: 0, _ShadowBorderRange: 0 };

const CASES = {
  'lilToon shows its own colour in the light': [[{ ...red, floats: { _UseShadow: 1 } }], [255, 0, 0]],
  'lilToon tints its shade': [
    [{ shader: 'lil', floats: { _UseShadow: 1, ...ALL_SHADE }, colors: { _ShadowColor: [0.5, 0.25, 1, 1] } }],
    [128, 64, 255],
  ],
  'lilToon corrects the tone': [
    [{ shader: 'lil', textures: { _MainTex: 'red' }, colors: { _MainTexHSVG: [1 / 3, 1, 1, 1] } }],
    [0, 255, 0],
  ],
  'lilToon lays its third texture over its second': [
    [
      {
        ...red,
        floats: { _UseMain2ndTex: 1, _UseMain3rdTex: 1, _Main3rdTexBlendMode: 1 },
        textures: { _Main2ndTex: 'lime', _Main3rdTex: 'blue' },
      },
    ],
    [0, 255, 255],
  ],
  'lilToon glows only when that is switched on': [
    [{ ...red, floats: { _UseEmission: 1 }, textures: { _EmissionMap: 'blue', _Emission2ndMap: 'lime' } }],
    [255, 0, 255],
  ],
  'a glow whose texture is missing does not whiten all': [
    [{ ...red, floats: { _UseEmission: 1 }, textures: { _EmissionMap: null } }],
    [255, 0, 0],
  ],
  "lilToon's matcap blends as it is told": [
    [{ shader: 'lil', floats: { _UseMatCap: 1, _MatCapBlendMode: 3 }, textures: { _MatCapTex: 'yellow' } }],
    [255, 255, 0],
  ],
  "lilToon's alpha mask cuts out": [
    [red, { shader: 'lilCutout', floats: { _AlphaMaskMode: 1 }, textures: { _AlphaMask: 'black' } }],
    [255, 0, 0],
  ],
  'a discarded UV tile is not drawn': [
    [red, { shader: 'lil', floats: { _UDIMDiscardCompile: 1, _UDIMDiscardRow0_0: 1 } }],
    [255, 0, 0],
  ],
  'a fake shadow multiplies': [
    [red, { shader: 'fakeShadow', colors: { _Color: [0.5, 1, 1, 1] } }],
    [128, 0, 0],
  ],
  'an additive shell adds': [
    [red, { shader: 'lilTransparent', floats: { _SrcBlend: 1, _DstBlend: 1 }, colors: { _Color: GREEN } }],
    [255, 255, 0],
  ],
  'blended surfaces go in queue order, not by distance': [
    [
      { shader: 'lilTransparent', renderQueue: 3001, floats: { _ZWrite: 0 }, colors: { _Color: GREEN } },
      { shader: 'lilTransparent', renderQueue: 3000, floats: { _ZWrite: 0 }, colors: { _Color: BLUE } },
    ],
    [0, 255, 0],
  ],
  'a shell that culls its front shows what is inside': [
    [red, { shader: 'lil', floats: { _Cull: 1 } }],
    [255, 0, 0],
  ],
  'locked Poiyomi is known by its tag, and its renamed values are found': [
    [
      poiyomi({
        tags: 'OriginalShader: .poiyomi/Poiyomi Toon, _ColorAnimated: 2',
        colors: { _Color: RED, _Color_Skin: BLUE },
      }),
    ],
    [0, 0, 255],
  ],
  'Poiyomi shifts the hue and glows': [
    [
      poiyomi({
        floats: { _MainHueShift: 1 / 3, _MainHueShiftColorSpace: 1, _EnableEmission: 1, _EmissionStrength: 1 },
        colors: { _Color: RED, _EmissionColor: BLUE },
      }),
    ],
    [0, 255, 255],
  ],
  'a whole turn in OKLab changes nothing': [
    [poiyomi({ floats: { _ShadingEnabled: 1, _MainHueShift: 1 }, colors: { _Color: [0.8, 0.4, 0.2, 1] } })],
    [204, 102, 51],
  ],
  "Poiyomi's decal lies on the surface": [
    [poiyomi({ floats: { _DecalEnabled: 1 }, colors: { _Color: RED }, textures: { _DecalTexture: 'blue' } })],
    [0, 0, 255],
  ],
  'UTS is known by its values, and has its own shade colour': [
    [
      {
        shader: 'absent',
        floats: { _utsVersion: 2, _BaseColor_Step: 1 },
        colors: { _BaseColor: RED, _1st_ShadeColor: BLUE },
      },
    ],
    [0, 0, 255],
  ],
  'MToon in a project shades with its shade colour and the ambient light': [
    [{ shader: 'mtoon', floats: { _ShadeShift: 1, _ShadeToony: 1 }, colors: { _Color: RED, _ShadeColor: BLUE } }],
    [byteOf(0.28), 0, byteOf(0.72)],
  ],
  'Toon Lit has no colour of its own': [
    [{ shader: 'toonLit', textures: { _MainTex: 'yellow' }, colors: { _Color: BLUE } }],
    [255, 255, 0],
  ],
  'Toon Standard recolours by its mask': [
    [
      {
        shader: 'toonStandard',
        keywords: ['USE_COLOR_MASK'],
        floats: { _ShadowBoost: 1 },
        textures: { _ColorMask: 'rgba(255,0,0,0.004)' },
        colors: { _ColorMaskColor1: GREEN, _ColorMaskColor4: GREEN },
      },
    ],
    [0, 255, 0],
  ],
  'Standard glows': [
    [
      {
        shader: 'standard',
        keywords: ['_EMISSION'],
        floats: { _Glossiness: 0 },
        colors: { _Color: [0, 0, 0, 1], _EmissionColor: WHITE },
        textures: { _EmissionMap: 'lime' },
      },
    ],
    [0, 255, 0],
  ],
};
for (const [name, [materials, color]] of Object.entries(CASES)) {
  test(name, async () => assertNear((await showShells(materials)).middle, color));
}

test('an outline rims the shape, and is not cropped', async () => {
  const outlined = {
    shader: 'lilOutline',
    floats: { _OutlineWidth: 4 },
    colors: { _Color: RED, _OutlineColor: GREEN },
  };
  const { picture, middle } = await showShells([outlined], 'capsule');
  assertNear(middle, [255, 0, 0]);
  const row = Array.from({ length: 48 }, (_, x) => picture.at(x / 48, 0.5));
  assert.ok(row.find((pixel) => pixel.some(Boolean))[1] > 0 && row.findLast((pixel) => pixel.some(Boolean))[1] > 0);
});

test('a feature that is not drawn is named, with its material', async () => {
  const { warnings } = await showShells([{ ...red, floats: { _UseGlitter: 1 } }]);
  assert.equal(
    warnings.map(({ code }) => code),
    ['undrawn-feature'],
  );
  assert.match(warnings[0].message, 'glitter ("Skin")');
});

test("a material has its shader's name and every texture of that shader, and none of an earlier one", async () => {
  const textures = { _MainTex: 'red', _GlitterColorTex: 'blue', _DetailMask: 'lime' };
  const [{ shader, otherImages, vertexColors }] = (await showShells([{ shader: 'lil', textures }])).model.materials;
  assert.equal([shader.name, otherImages.length, vertexColors], ['lilToon', 1, 'ignored']);
  assert.is((await showShells([{ shader: 'toonLit' }])).model.materials[0].vertexColors, 'linear');
});

test.run();
