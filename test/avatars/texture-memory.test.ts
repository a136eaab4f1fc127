import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { importTexture } from '../../src/avatar/ranking/texture-import.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link } from '../../src/cli/samples/world/scene-writer.ts';
import { sandbox } from '../support/sandbox.ts';
import { unityPackage } from '../worlds/support.ts';
import { AvatarWriter, codesOf, statsOf } from './prefabs.ts';
import { flatImage, squareGltf } from './support.ts';

const test = suite('texture memory');
const PLAIN = { width: 1024, height: 1024, hasAlpha: false };
const platform = (buildTarget, settings) => ({ buildTarget, overridden: '1', ...settings });
const byDefault = (settings) => ({ platformSettings: [platform('DefaultTexturePlatform', settings)] });

test('each platform follows its own size, format and quality', () => {
  const ASTC_6 = 128 / 36;
  // The image, its importer, and the bits for each texel of 1024 x 1024 with mipmaps on PC and on mobile.
  const cases = [
    [{}, {}, 4, ASTC_6],
    [{ hasAlpha: true }, {}, 8, ASTC_6],
    [{ hasAlpha: true }, { alphaUsage: '0' }, 4, ASTC_6],
    [{}, { textureType: '1' }, 8, ASTC_6],
    [{}, byDefault({ textureCompression: '2' }), 8, 8],
    [{}, byDefault({ textureCompression: '3' }), 4, 2],
    [{}, byDefault({ textureCompression: '0' }), 32, 32],
    [{}, { mipmaps: { enableMipMap: '0' } }, 3, ASTC_6 * 0.75],
    [{ width: 4096, height: 2048 }, {}, 8, ASTC_6 * 2],
    [{ width: 1500, height: 800 }, {}, 4, ASTC_6],
    [{ width: 1500 }, { nPOTScale: '2' }, 8, ASTC_6 * 2],
    [{ width: 768 }, { nPOTScale: '0' }, 24, 24],
    [{}, { platformSettings: [platform('Standalone', { maxTextureSize: '512', textureFormat: '25' })] }, 2, ASTC_6],
    [{}, { platformSettings: [platform('Android', { textureFormat: '48' })] }, 4, 8],
    [{}, { platformSettings: [platform('Android', { textureFormat: '48', overridden: '0' })] }, 4, ASTC_6],
    [{ width: 4096, height: 2048, isHdr: true }, { textureShape: '2' }, 48, ASTC_6 * 6],
  ];
  for (const [image, importer, ...bits] of cases) {
    assert.equal(
      ['pc', 'mobile'].map((target) => importTexture({ ...PLAIN, ...image }, importer, target).bytes),
      bits.map((count) => Math.round((2 ** 20 * count) / 6)),
      JSON.stringify([image, importer]),
    );
  }
});

test("a package has its folder's figures, for every texture of its materials and its particles", async () => {
  const project = new ProjectWriter();
  const image = await flatImage('red', 64, 'jpeg');
  const small =
    'TextureImporter:\n  streamingMipmaps: 0\n  platformSettings:\n  - {buildTarget: Standalone, maxTextureSize: 32, overridden: 1}\n';
  const [main, mask, spark] = [small, '', ''].map((meta, index) => project.add(`${index}.jpg`, image, meta));
  const materials = [project.material('Skin', [1, 1, 1, 1], { texture: main })];
  const path = 'Assets/Materials/Skin.mat';
  project.files[path] = project.files[path].replace(
    'm_TexEnvs:',
    `$&\n    - _DetailMask:\n        m_Texture: ${link(mask, 2800000)}`,
  );
  const prefab = new AvatarWriter();
  prefab.component(
    prefab.avatar('Avatar', { materials }),
    199,
    `m_Materials: [${project.material('Spark', [1, 1, 1, 1], { texture: spark })}]`,
  );
  project.add('Avatar.prefab', String(prefab));
  const box = sandbox({ ...project.files, 'a.unitypackage': await unityPackage(project.files) });
  for (const input of ['Assets/Avatar.prefab', 'a.unitypackage']) {
    const { textures, textureMemory, mobileTextureMemory, blockers } = await statsOf(box.path(input));
    assert.equal([textures, textureMemory, mobileTextureMemory], [3, 683 + 2 * 2731, 3 * 2427], input);
    assert.equal(codesOf(blockers.pc), ['mip-streaming']);
  }
});

test('only a header is needed, and a texture that is missing is named', async () => {
  const header = (await flatImage('red')).subarray(0, 40);
  for (const at of [16, 20]) header.writeUInt32BE(16384, at);
  const meta = 'TextureImporter:\n  maxTextureSize: 16384\n';
  const box = sandbox({
    'a.gltf': squareGltf({ image: 'a.png' }),
    'a.png': header,
    'a.png.meta': meta,
    'b.gltf': squareGltf({ image: 'gone.png' }),
  });
  const { textureMemory, blockers } = await statsOf(box.path('a.gltf'));
  assert.equal(
    [textureMemory, codesOf(blockers.mobile)],
    [Math.round((2 ** 28 * 4) / 3), ['texture-size', 'avatar-size']],
  );
  const { notes } = (await statsOf(box.path('b.gltf'))).rank;
  assert.equal([codesOf(notes), notes[1].message.includes('gone.png')], [['no-components', 'incomplete'], true]);
});

test.run();
