import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/worlds/load.ts';
import { dressGeometries } from '../../src/preview/model/dress.ts';
import { mergeGeometry } from '../../src/preview/model/merge.ts';
import { clearParts } from '../../src/preview/world/sight-lines.ts';
import { buildStage, stageScene } from '../../src/preview/world/stage.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { assertNear, difference, draw } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';

const test = suite('instanced worlds');
const host = new GpuHost();
test.after(() => host.close());

const SIZE = { width: 200, height: 150, view: undefined };

/** 900 stretched and tilted spheres, every other one mirrored. */
const {
  value: { stage, scene, baked },
} = await standalone({}, async (context) => {
  const project = new ProjectWriter();
  const materials = [project.material('Red', [1, 0.3, 0.2, 1])];
  const field = new SceneWriter();
  for (let at = 0; at < 900; at++) {
    const position = [(at % 30) * 3, 0, Math.floor(at / 30) * 3];
    field.object('Egg', {
      mesh: shape('sphere'),
      materials,
      position,
      angles: [20, at * 7, 0],
      scale: [at % 2 ? 2 : -2, 4, 1.5],
    });
  }
  project.add('Field.unity', String(field));
  const world = await load(sandbox(project.files).path('Assets/Field.unity'), {}, context);
  const stage = await buildStage(world, SIZE, context);
  const baked = await dressGeometries([mergeGeometry(world.model)], () => 1, context);
  return { stage, baked, scene: stageScene(stage, null, SIZE, context) };
});

test('copies look as they would if they were baked, with far fewer triangles', async () => {
  const drawn = scene.meshes.reduce(
    (sum, { indices, transform }) => sum + (indices.length * (transform?.length ?? 16)) / 16,
    0,
  );
  assert.ok(drawn < baked[0].indices.length / 4, `${drawn}`);
  const reference = await draw(host, { ...scene, meshes: baked }, SIZE);
  assertNear(difference(await draw(host, { ...scene, meshes: stage.copies }, SIZE), reference), 0, 0.05);
  assertNear(difference(await draw(host, scene, SIZE), reference), 0, 2);
});

test('copies block a view as baked ones do', () => {
  const lines = [0, 1.5, 3].map((z) => ({ from: [5, 0, z], to: [-20, 0, z] }));
  const parts = clearParts(stage, lines);
  assertNear(parts, clearParts({ mesh: baked[0], copies: [] }, lines), 1e-4);
  assert.equal(
    parts.map((part) => part < 1),
    [true, false, true],
  );
});

test.run();
