import { readdirSync } from 'node:fs';
import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodePng } from '../../src/formats/png.ts';
import { assertNear } from '../render/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { pack } from './pack.ts';
import { decodePart, makeSplats, plyOf, readTexture } from './support.ts';

const capture = plyOf(makeSplats(300, { degree: 2 }));

async function convert(box, settings, outputs = 'slapsplat', out = 'out') {
  const sets = settings.flatMap((setting) => ['--set', `slapsplat.${setting}`]);
  const { code, stderr } = await box.vrkiln('convert', 'a.ply', '--to', outputs, '--out', out, ...sets);
  assert.is(code, 0, stderr);
}

const suffixesIn = (box, out = 'out') =>
  readdirSync(box.path(out))
    .filter((name) => name.startsWith('a.ply'))
    .map((name) => name.slice('a.ply'.length));
const guidOf = (box, name) => box.text(`${name}.meta`).match(/guid: (\w+)/)[1];
const floatOf = (text, name) => Number(text.match(`- ${name}: (.*)`)[1]);
const textureOf = (text, name) => text.match(`- ${name}:\\s+m_Texture: (.*)`)[1];
const vectorsOf = (text, key) =>
  [...text.matchAll(new RegExp(`${key}: {x: (.*), y: (.*), z: (.*)}`, 'g'))].map((match) => match.slice(1).map(Number));

test('the prefab shows each part at its true size, upright, with its own mesh and material', async () => {
  const change = (splat, index) => {
    splat.position[1] += index < 200 ? 3 : 4000;
  };
  const splats = makeSplats(300, { degree: 1, change });
  const { box } = await pack(plyOf(splats), { sh: true });
  const prefab = box.text('a.prefab');
  const [positions, scales] = ['m_LocalPosition', 'm_LocalScale'].map((key) => vectorsOf(prefab, key));
  assert.equal([positions[0], scales[0], positions.length], [[0, 0, 0], [1, 1, 1], 3]);

  for (const [place, part] of box.json('a.slapsplat.json').parts.entries()) {
    const name = place === 0 ? 'a' : 'a.part2';
    const material = box.text(`${name}.mat`);
    assert.match(material, /m_ValidKeywords:\n {2}- _UseSH\n/);
    for (const [property, file] of Object.entries({ _GeoData: part.image, _OrderData: part.order, _SHData: part.sh })) {
      assert.match(textureOf(material, property), guidOf(box, file));
    }
    assert.is(Math.fround(floatOf(material, '_CustomScale')), part.customScale);
    assert.is(floatOf(material, '_SHImpact'), part.shImpact);
    const ownObjects = prefab.split('m_Name: Part')[place + 1];
    for (const file of [part.mesh, `${name}.mat`]) assert.match(ownObjects, guidOf(box, file));

    const [center, reach] = ['m_Center', 'm_Extent'].map((key) => vectorsOf(box.text(part.mesh), key).at(-1));
    for (const { index, cell, sizes } of decodePart(part, box.path())) {
      for (const axis of [0, 1, 2]) {
        const inWorld = positions[place + 1][axis] + (scales[place + 1][axis] * cell[axis]) / 1000;
        assert.ok(Math.abs(inWorld - (axis === 1 ? -1 : 1) * splats[index].position[axis]) < 1e-3);
        const radius = Math.hypot(...sizes) / scales[place + 1][0];
        assert.ok(Math.abs(cell[axis] / 1000 - center[axis]) + radius <= reach[axis], 'bounds hold the swatch');
      }
    }
  }
});

test('styles and colour settings reach the material', async () => {
  const materialOf = async (options) => (await pack(capture, options)).box.text('a.mat');
  assert.match(await materialOf({}), 'm_ValidKeywords: []');
  const brush = await materialOf({ shader: 'stock', style: 'brush', brightness: 1.5, gamma: 2, emission: 0.5 });
  assert.match(brush, /m_ValidKeywords:\n {2}- _EnablePaintSwatch\n/);
  assert.match(textureOf(brush, '_Swatch'), '2fc5e2cff49e3f6429230eedbbc4eacb');
  const floats = ['_EnablePaintSwatch', '_Obeloid', '_Brightness', '_Gamma', '_EmissionAmount'];
  assert.equal(
    floats.map((name) => floatOf(brush, name)),
    [1, 0, 1.5, 2, 0.5],
  );
  assert.match(await materialOf({ style: 'obeloid' }), /m_ValidKeywords:\n {2}- _Obeloid\n/);
});

test("a user's brush is stored from the bottom row up, as sRGB like slapsplat's own", async () => {
  const pixels = Uint8Array.of(255, 0, 0, 0, 0, 255);
  const box = sandbox({ 'a.ply': capture, 'mine.png': await encodePng({ width: 1, height: 2, channels: 3, pixels }) });
  await convert(box, ['brush=mine.png']);
  assert.is(readTexture(box.path('out/a.ply.brush.asset')).data.toString('hex'), '0000ffffff0000ff');
  assert.match(box.text('out/a.ply.brush.asset'), /m_FilterMode: 1\n.*m_ColorSpace: 1\n/s);
  assert.match(box.text('out/a.ply.image.asset'), /m_FilterMode: 0\n.*m_ColorSpace: 0\n/s);
  assert.match(textureOf(box.text('out/a.ply.mat'), '_Swatch'), guidOf(box, 'out/a.ply.brush.asset'));
});

test('by default it is true in colour, unlit, and needs nothing but one shader for all captures', async () => {
  const box = sandbox({ 'a.ply': capture, 'b.ply': capture });
  await box.vrkiln('convert', 'a.ply', 'b.ply', '--to', 'slapsplat', '--set', 'slapsplat.style=brush');
  const files = readdirSync(box.path('out'), { recursive: true }).filter((name) => !name.startsWith('.'));
  const [shader, ...copies] = files.filter((name) => name.endsWith('.shader'));
  assert.equal(copies, []);
  const known = files.filter((name) => name.endsWith('.meta')).map((name) => box.text(`out/${name}`));
  for (const material of [box.text('out/a.ply.mat'), box.text('out/b.ply.mat')]) {
    for (const [, guid] of material.matchAll(/guid: (\w+)/g)) assert.match(known.join(), guid);
    assert.match(material, `m_Shader: {fileID: 4800000, guid: ${guidOf(box, `out/${shader}`)}, type: 3}`);
    for (const [, property] of material.matchAll(/^ {4}- (_\w+):/gm))
      assert.match(box.text(`out/${shader}`), `${property} (`);
    const floats = ['_Brightness', '_EmissionAmount', '_Lit'].map((name) => floatOf(material, name));
    assert.equal([...floats, (floatOf(material, '_Gamma') * 1.4).toFixed(3)], [1, 0, 0, '2.200']);
  }
  assert.match(box.text('out/a.ply.prefab'), 'm_CastShadows: 0');

  await convert(box, ['lit=true']);
  assert.match(box.text('out/a.ply.mat'), /m_ValidKeywords:\n {2}- _Lit\n/);
  assert.match(box.text('out/a.ply.prefab'), /m_CastShadows: 1.*m_LightProbeUsage: 1/s);
});

test('with the stock shader the capture stands the same, and its splats fall downward and scattered', async () => {
  const splats = makeSplats(2000, { change: (splat, index) => splat.position.splice(0, 1, index / 1000) });
  const { box } = await pack(plyOf(splats), { shader: 'stock', compact: true });
  assert.match(box.text('a.mat'), 'guid: 75ad30ac333841c488b1c5e310cd1e5e');
  const child = box.text('a.prefab').split('m_Name: Part')[1];
  const [[position], [scale]] = ['m_LocalPosition', 'm_LocalScale'].map((key) => vectorsOf(child, key));
  const turn = child
    .match(/m_LocalRotation: (.*)/)[1]
    .match(/-?[\d.]+/g)
    .map(Number);
  const inWorld = (point) => vec3.transformQuat([], vec3.multiply([], point, scale), turn);
  assertNear(vec3.normalize([], inWorld([0, 0, -1])), [0, -1, 0], 1e-6);

  const stored = decodePart(box.json('a.slapsplat.json').parts[0], box.path());
  const places = stored.map(({ cell }) => vec3.add([], position, inWorld(cell.map((step) => step / 1000))));
  for (const [x, y, z] of places) assertNear([x, -y, z], splats[Math.round(x * 1000)].position, 1e-3);
  const quarters = places.slice(0, 400).map(([x]) => Math.floor(x * 2 + 1e-3));
  assertNear(
    [0, 1, 2, 3].map((quarter) => quarters.filter((each) => each === quarter).length),
    [100, 100, 100, 100],
    30,
  );

  const { bounds } = JSON.parse((await box.vrkiln('inspect', 'a.slapsplat.json', '--json')).stdout);
  const along = (axis) => splats.map(({ position }) => position[axis]);
  assertNear(
    bounds.max,
    [0, 1, 2].map((axis) => Math.max(...along(axis))),
    1e-3,
  );
});

test('a tuned material keeps its changes, while what describes the data follows the capture', async () => {
  const box = sandbox({ 'a.ply': capture });
  await convert(box, ['sh=true']);
  const before = box.text('out/a.ply.mat');
  box.write('out/a.ply.mat', before.replace(/_Gamma: .*/, '_Gamma: 1.7').replace(/_SHImpact: .*/, '_SHImpact: 9'));
  box.write('a.ply', plyOf(makeSplats(300, { degree: 2, change: (splat) => splat.scale.fill(-2) })));
  await convert(box, ['sh=true', 'brightness=2']);
  const after = box.text('out/a.ply.mat');
  const [part] = box.json('out/a.ply.slapsplat.json').parts;
  assert.equal(
    ['_Gamma', '_Brightness', '_SHImpact'].map((name) => floatOf(after, name)),
    [1.7, 2, part.shImpact],
  );
  assert.is(Math.fround(floatOf(after, '_CustomScale')), part.customScale);
  assert.is.not(floatOf(after, '_CustomScale'), floatOf(before, '_CustomScale'));
});

test('a package holds the same assets as the loose files', async () => {
  const { gunzipSync } = await import('node:zlib');
  const box = sandbox({ 'a.ply': capture });
  await convert(box, ['sh=true', 'shader=static']);
  await convert(box, ['sh=true', 'shader=static', 'unitypackage=true'], 'slapsplat', 'packed');
  const archive = gunzipSync(box.read('packed/a.ply.unitypackage'));
  const assets = suffixesIn(box).filter((suffix) => !suffix.endsWith('.json'));
  assert.is(assets.length, 12);
  for (const suffix of assets) assert.ok(archive.includes(box.read(`out/a.ply${suffix}`)), suffix);
});

test("an output's bytes do not depend on which others share its pass", async () => {
  const box = sandbox({ 'a.ply': capture });
  await convert(box, [], 'quads,slapsplat,ply', 'together');
  await convert(box, [], 'slapsplat', 'apart');
  await convert(box, ['sh=true'], 'slapsplat,quads', 'other');
  for (const suffix of suffixesIn(box, 'apart')) {
    assert.ok(box.read(`apart/a.ply${suffix}`).equals(box.read(`together/a.ply${suffix}`)), suffix);
  }
  assert.ok(box.read('other/a.ply.quads.ply').equals(box.read('together/a.ply.quads.ply')));
});

test('bad captures fail with their cause, and leave nothing behind', async () => {
  const header = (count) => `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n`;
  const cases = {
    'empty.ply': ['', /is empty/],
    'cut.ply': [capture.subarray(0, -1), /claims 300 splats, but it holds 299/],
    'header.ply': [capture.subarray(0, 100), /ends inside its PLY header/],
    'greedy.ply': [
      Buffer.from(capture.toString('latin1').replace('vertex 300', 'vertex 4000000000'), 'latin1'),
      /claims 4000000000/,
    ],
    'cloud.ply': [
      `${header(1)}property float x\nproperty float y\nproperty float z\nend_header\n123456789012`,
      /point cloud/,
    ],
    'faint.ply': [
      plyOf(makeSplats(5, { change: (splat) => Object.assign(splat, { opacity: -3 }) })),
      /Lower minOpacity/,
    ],
  };
  const box = sandbox(Object.fromEntries(Object.entries(cases).map(([name, [content]]) => [name, content])));
  const { code, stdout } = await box.vrkiln('convert', ...Object.keys(cases), '--to', 'slapsplat,quads', '--json');
  assert.is(code, 1);
  const { assets } = JSON.parse(stdout);
  assert.is(assets.length, 6);
  for (const { input, error } of assets) assert.match(error.message, cases[input][1]);
  assert.equal(readdirSync(box.path('out')).sort(), ['.vrkiln', 'index.html', 'report.json']);
});

test.run();
