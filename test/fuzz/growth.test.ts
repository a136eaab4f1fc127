// Inputs within the limits on which work in the square of their size would take minutes, or overflow the stack.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter } from '../../src/cli/samples/world/scene-writer.ts';
import { gltf, SQUARE } from '../avatars/support.ts';
import { pointsAlong as times } from '../trails/support.ts';
import { fbx, MODEL_ROOT, unityPackage } from '../worlds/support.ts';
import { Fuzzer } from './fuzzer.ts';
import { materialSeed } from './seeds.ts';

/** Many times what any of these needs. */
const CAPS = { seconds: 20, megabytes: 1500 };

const lone = (kind, content) => ({ kind, input: 'input', files: { input: content } });

function world(fill) {
  const [project, scene] = [new ProjectWriter(), new SceneWriter()];
  fill(project, scene);
  project.add('World.unity', String(scene));
  return { kind: 'worlds', input: 'Assets/World.unity', files: project.files };
}

const CASES = {
  'a long chain of nodes in a world': () =>
    world((project, scene) => {
      const chain = times(10_000, (index) => ({
        name: 'Link'.repeat(8),
        size: Number(index === 0),
        parent: index - 1,
      }));
      scene.instance(project.add('Chain.fbx', fbx(chain)), MODEL_ROOT);
    }),
  'a package of many files, with a model whose textures are missing': async () => {
    const { files } = world((project, scene) => {
      const faces = times(2000, (index) => `usemtl ${index}\nf 1 2 3\n`).join('');
      const model = project.add('a.obj', `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n${faces}`);
      project.add('a.mtl', times(2000, (index) => `newmtl ${index}\nmap_Kd missing${index}.png\n`).join(''));
      scene.instance(model, MODEL_ROOT);
      times(3000, (index) => project.add(`${index}.png`, 'unused'));
    });
    return lone('worlds', await unityPackage(files));
  },
  'many buffers that name one file': () => {
    const json = JSON.parse(gltf((add) => ({ nodes: [{ mesh: 0 }], mode: add(SQUARE, 3) })));
    const each = (make) => times(2000, make);
    json.buffers = each(() => ({ uri: 'large.bin' }));
    json.bufferViews = each((buffer) => ({ ...json.bufferViews[0], buffer }));
    json.accessors = each((bufferView) => ({ ...json.accessors[0], bufferView }));
    json.meshes = [{ primitives: each((POSITION) => ({ attributes: { POSITION } })) }];
    const files = { input: JSON.stringify(json), 'large.bin': Buffer.alloc(4e6) };
    return { kind: 'models', input: 'input', files, outputs: {} };
  },
  'a saved material with very many faults on one line': () => ({
    ...materialSeed(),
    files: { 'ink.mat': `Material:\n  m_Shader: {fileID: 1${','.repeat(200_000)}}\n` },
  }),
  'a manifest with very many keys': () =>
    lone(
      'manifest',
      `x-names:\n${times(100_000, (index) => `  k${index}: 1\n`).join('')}jobs:\n  a: { splats: input, outputs: ply }`,
    ),
};

const fuzzer = new Fuzzer(CAPS);
test.after(() => fuzzer.close());

for (const [name, make] of Object.entries(CASES)) {
  test(name, async () => {
    const { refusal, fault } = await fuzzer.runSeed(await make());
    assert.is(refusal ?? fault, undefined);
  });
}

test.run();
