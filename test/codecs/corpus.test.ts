import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import sharp from 'sharp';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeGlb } from '../../src/formats/glb/encode.ts';
import { readUnityModel } from '../../src/formats/unity-mesh/index.ts';
import { unityModelOf } from '../../src/formats/unity-mesh/tree.ts';
import { encodeUnityModel } from '../../src/formats/unity-mesh/unmo.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertSameSurface, assertValidGlb, loadModel } from './compare.ts';

const SUFFIXES = ['.exr', '.unm', '.unmo', '.glb'];
const PICTURE = ['--set', 'png.width=128', '--set', 'png.height=128', '--set', 'png.background=transparent'];
const corpus = (pattern) => globSync(pattern, { cwd: shared('corpus'), absolute: true });

async function convert(box, inputs, ...args) {
  const { code, stderr } = await box.vrkiln('convert', ...inputs, ...args);
  assert.is(code, 0, stderr);
}

withShared(test)('every avatar keeps its triangles, facing, UVs and silhouette through each format', async () => {
  const avatars = corpus('avatars/**/*.{fbx,vrm,glb,gltf}');
  const box = sandbox();
  await convert(
    box,
    avatars,
    '--to',
    'png,dmi,unitymesh,unitymodel,glb',
    '--out',
    'there',
    '--set',
    'dmi.version=3',
    ...PICTURE,
  );
  const encoded = avatars.flatMap((path) => SUFFIXES.map((suffix) => `there/${basename(path)}${suffix}`));
  await convert(box, encoded, '--to', 'png', '--out', 'back', ...PICTURE);

  const coverOf = (path) => sharp(box.path(path)).extractChannel('alpha').raw().toBuffer();
  for (const path of avatars) {
    const name = basename(path);
    const cover = await coverOf(`there/${name}.png`);
    const area = cover.reduce((sum, alpha) => sum + alpha, 0);
    const models = {};
    for (const suffix of SUFFIXES) {
      models[name + suffix] = await loadModel(box.path(`there/${name}${suffix}`));
      const back = await coverOf(`back/${name}${suffix}.png`);
      const difference = back.reduce((sum, alpha, at) => sum + Math.abs(alpha - cover[at]), 0) / area;
      // Without their textures, hair and labels are not cut out. An EXR has no toon outline.
      const allowed = suffix.startsWith('.unm') ? 0.1 : suffix === '.exr' ? 0.05 : 0.005;
      assert.ok(difference < allowed, `${name}${suffix}: the silhouette differs by ${difference}`);
    }
    assertSameSurface(await loadModel(path), models);
    await assertValidGlb(box.read(`there/${name}.glb`), name);
  }
});

withShared(test)('pivots, shear, mirrors and instances survive in a plain transform tree', async () => {
  const box = sandbox();
  for (const path of corpus('fbx-conformance/*.fbx')) {
    const model = await loadModel(path);
    box.write('model.glb', encodeGlb(model));
    await assertValidGlb(box.read('model.glb'), path);
    assertSameSurface(model, {
      [`${path} as GLB`]: await loadModel(box.path('model.glb')),
      [`${path} as UnityModel`]: readUnityModel(encodeUnityModel(unityModelOf(model, 'Root'))),
    });
  }
});

withShared(test)('default-layout UnityMesh files convert to the same bytes', async () => {
  const box = sandbox();
  const names = ['unm-triangle.unitymesh', 'unm-skinned-quad.unitymesh'];
  for (const name of names) box.write(name, readFileSync(shared(`formats/samples/${name}`)));
  await convert(box, names, '--to', 'unitymesh', '--out', 'out');
  for (const name of names) assert.ok(box.read(`out/${name}.unm`).equals(box.read(name)), name);
});

withShared(test)('every golden file becomes a valid GLB', async () => {
  const box = sandbox();
  const samples = globSync('*.{exr,unitymesh,unitymodel}', { cwd: shared('formats/samples'), absolute: true });
  samples.push(shared('formats/samples/unity-mesh-v10.asset'), shared('formats/samples/unity-mesh-v11.asset'));
  await convert(box, samples, '--to', 'glb', '--out', 'out');
  for (const path of samples) await assertValidGlb(box.read(`out/${basename(path)}.glb`), path);
});

test.run();
