import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesIn, library, statuses } from '../support/library.ts';

/** A few kilobytes that draw 1.2 million vertices. */
function instances() {
  const corners = Float32Array.from({ length: 1200 * 3 }, (_, at) => Math.sin(at * at));
  const nodes = Array.from({ length: 1000 }, (_, at) => ({ mesh: 0, translation: [at, 0, 0] }));
  return JSON.stringify({
    asset: { version: '2.0' },
    buffers: [
      { byteLength: corners.byteLength, uri: `data:;base64,${Buffer.from(corners.buffer).toString('base64')}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 1200, type: 'VEC3' }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes,
    scenes: [{ nodes: nodes.map((_, at) => at) }],
  });
}

/** Two models whose files are far too small to tell what they need. */
async function assertTakeTurns(extension, files) {
  const box = library([], { manifest: `jobs:\n  m:\n    models: ./*.${extension}\n    outputs: [glb]\n`, files });
  assert.equal(statuses(await box.run('--workers', '2', '--memory', '256MB', '--trace', 't.json')), {
    a: 'built',
    b: 'built',
  });
  const [first, second] = box
    .json('t.json')
    .traceEvents.filter(({ cat }) => cat === 'asset')
    .sort((a, b) => a.ts - b.ts);
  assert.ok(first.ts + first.dur <= second.ts);
  assert.equal(filesIn(box.path('out/m')), [`a.${extension}.glb`, `b.${extension}.glb`]);
}

test('instances count against the budget', () =>
  assertTakeTurns('gltf', { 'a.gltf': instances(), 'b.gltf': instances() }));

test("a texture's pixels count against the budget", async () => {
  const flat = sharp({ create: { width: 4096, height: 4096, channels: 3, background: 'red' } });
  const model = 'mtllib t.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n';
  const texture = {
    't.mtl': 'newmtl skin\nmap_Kd skin.webp\n',
    'skin.webp': await flat.webp({ lossless: true, effort: 0 }).toBuffer(),
  };
  await assertTakeTurns('obj', { 'a.obj': model, 'b.obj': model, ...texture });
});

test.run();
