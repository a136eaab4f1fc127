import { readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { assertFaithful, decodePart, makeSplats, plyOf, readTexture, shapeOf } from './support.ts';

const files = { image: 'i.asset', mesh: 'm.asset', order: 'o.asset' };

const splats = makeSplats(500, {
  degree: 3,
  change(splat, index) {
    splat.harmonics = splat.harmonics.map((value) => value / 3);
    splat.scale = splat.scale.map((log) => log + 0.5);
    // Two faint splats set the box.
    if (index < 2) Object.assign(splat, { opacity: -5, position: index ? [7, 2, 2] : [-3, -2, -2] });
  },
});

test("resplat2 keeps the original's axes, box, size units and harmonics scale", async () => {
  const zUp = plyOf(splats).toString('latin1').replace('element', 'comment Vertical Axis: z\nelement');
  const box = sandbox({ 'in.ply': Buffer.from(zUp, 'latin1') });
  const { code, stderr } = await box.vrkiln('resplat2', 'in.ply', 'q.ply', ...Object.values(files), 's.asset');
  assert.is(code, 0, stderr);
  assert.equal(readdirSync(box.path()).sort(), ['i.asset', 'in.ply', 'm.asset', 'o.asset', 'q.ply', 's.asset']);
  const part = { ...files, sh: 's.asset', count: 498, center: [2, 0, 0], extent: 10, customScale: 6.5535, shImpact: 1 };
  box.write('frame.json', JSON.stringify({ parts: [part] }));
  assertFaithful(splats, box.path('frame.json'), { missing: [0, 1] });
});

test('splats to quads and back keep their position, visible size and orientation', async () => {
  const box = sandbox({ 'in.ply': plyOf(splats) });
  assert.is((await box.vrkiln('resplat2', 'in.ply', 'q.ply')).code, 0);
  assert.equal(readdirSync(box.path()).sort(), ['in.ply', 'q.ply']);
  const { code, stderr } = await box.vrkiln('geotoasset', 'q.ply', ...Object.values(files));
  assert.is(code, 0, stderr);

  const ends = (pick) => [0, 1, 2].map((axis) => pick(...splats.slice(2).map(({ position }) => position[axis])));
  const [low, high] = [ends(Math.min), ends(Math.max)];
  const extent = Math.max(...high.map((value, axis) => value - low[axis]));
  const center = high.map((value, axis) => (value + low[axis]) / 2);
  const packed = decodePart({ ...files, count: 498, center, extent, customScale: 65.535 / extent }, box.path());
  assert.is(new Set(packed.map(({ index }) => index)).size, 498);
  for (const { index, position, sizes, axes } of packed) {
    const shape = shapeOf(splats[index]);
    assert.ok(position.every((value, axis) => Math.abs(value - splats[index].position[axis]) < extent / 65535));
    for (const side of [0, 1]) {
      assert.ok(Math.abs(sizes[side] / shape.sizes[side] - 1) < 0.02);
      assert.ok(Math.abs(axes[side].reduce((sum, value, at) => sum + value * shape.axes[side][at], 0)) > 0.9998);
    }
  }
});

test('a capture with no harmonics still gets the file that a batch asks for', async () => {
  const box = sandbox({ 'in.ply': plyOf(makeSplats(3)) });
  assert.is((await box.vrkiln('resplat2', 'in.ply', 'q.ply', ...Object.values(files), 's.asset')).code, 0);
  assert.ok(readTexture(box.path('s.asset')).data.every((byte) => byte === 128));
});

test('wrong arguments write nothing, and the input is never replaced', async () => {
  const ply = plyOf(makeSplats(3));
  const box = sandbox({ 'in.ply': ply });
  const codeOf = async (...args) => (await box.vrkiln(...args)).code;
  assert.is(await codeOf('resplat2', 'in.ply', 'q.ply', 'i.asset'), 2);
  assert.is(await codeOf('resplat2', 'in.ply', 'q.ply', 'a.asset', 'a.asset', 'o.asset'), 2);
  assert.is(await codeOf('geotoasset', 'in.ply', 'i.asset'), 2);
  assert.is(await codeOf('resplat2', 'gone.ply', 'q.ply'), 1);
  assert.is(await codeOf('resplat2', 'in.ply', 'in.ply'), 1);
  assert.equal(readdirSync(box.path()), ['in.ply']);
  assert.ok(box.read('in.ply').equals(ply));
});

test.run();
