import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx, sampleAvatarObj } from '../../src/cli/samples/avatar.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { decodeObj } from '../../src/formats/obj/index.ts';
import { isObj } from '../../src/formats/obj/signature.ts';
import { assertClose, assertRefused } from './support.ts';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const decode = (text, libraries = {}, warn = undefined) =>
  decodeObj(Buffer.from(text), (name) => (name in libraries ? Buffer.from(libraries[name]) : null), warn);

test('a file of many pieces gives the meshes that its FBX does', async () => {
  const { meshes } = decodeFbx(await sampleAvatarFbx({ textureSize: 0 }));
  for (const [index, mesh] of decodeObj(sampleAvatarObj()).meshes.entries()) {
    for (const name of ['positions', 'normals', 'uv0']) assertClose(mesh[name], meshes[index][name]);
    assert.is(mesh.indices.length, meshes[index].indices.length);
  }
});

test('numbers are read as JavaScript reads them', () => {
  const number = fc.double({ min: -1e30, max: 1e30, noNaN: true });
  const text = fc.oneof(
    number.map(String),
    number.map((value) => value.toExponential(20)),
    fc.float({ min: -99, max: 99, noNaN: true }).map((value) => value.toFixed(6)),
  );
  const property = fc.property(text, (word) => {
    assert.ok(decode(`v ${word} 0 0\nf 1 1 1`).meshes[0].positions[0] === Math.fround(Number(word)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('files as people save them give the same mesh', () => {
  const plain = `${TRIANGLE}f 1 2 3\n`;
  const variants = [
    `\ufeff${plain}`,
    plain.replaceAll('\n', '\r\n'),
    plain.replaceAll('\n', '\r'),
    plain.replaceAll(' ', ' \t').trim(),
    plain.replaceAll('\n', ' # note\n  '),
    `${plain}\0\n`,
    `${TRIANGLE}s off\nl 1 2\nf -3 \\\r\n -2 \\\n -1`,
    'v 0 0 0 1\nv +1. .0 0e5 1\nv 0 10E-1 0 1\nf 1/ 2// 3\nf 1 2',
  ];
  for (const text of variants) {
    assert.ok(isObj(Buffer.from(text)));
    assert.equal(decode(text).meshes, decode(plain).meshes, JSON.stringify(text));
  }
});

test('groups become meshes, with a submesh for each material and only the attributes that they use', () => {
  const model = decode(`v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nvn 0 0 1\no ignored\nf 1 2 3
    g left arm\nusemtl b\nf 1/1/1 2/1/1 3/1/1\nusemtl a\nf 1//1 2//1 3//1\ng other\nf 1//1 2 3\ng left arm\nusemtl b\nf 3//1 2//1 1//1`);
  const summary = model.nodes.map(({ name, mesh, materials }) => {
    const { submeshes, normals, uv0 } = model.meshes[mesh];
    return [
      name,
      materials.map((index) => model.materials[index]?.name),
      submeshes.map(({ count }) => count),
      !!normals,
      !!uv0,
    ];
  });
  assert.equal(summary, [
    ['default', [undefined], [3], false, false],
    ['left arm', ['b', 'a'], [6, 3], true, true],
    ['other', ['a'], [3], false, false],
  ]);
  assertClose(model.meshes[0].colors.subarray(0, 8), [1, 0, 0, 1, 1, 1, 1, 1]);
});

test('each of many small groups gets its own vertices', () => {
  const groups = Array.from(
    { length: 300 },
    (_, x) => `g ${x}\nv ${x} 0 0\nv ${x} 1 0\nv ${x} 0 1\nvt ${x} 0\nf -3/-1 -2/-1 -1/-1\n`,
  );
  const mesh = decode(groups.join('')).meshes[200];
  assertClose(mesh.positions, [200, 0, 0, 200, 1, 0, 200, 0, 1]);
  assertClose(mesh.uv0, [200, 0, 200, 0, 200, 0]);
});

test('materials come from every library, and a missing one is warned of', () => {
  const libraries = {
    'my walls.mtl':
      'newmtl brick wall\r\nKd 1 0 0\r\nTr 1\r\nmap_Kd -s 2 3 1 -o 0.5 0 -clamp on -bm 1 maps\\2 bricks.png\r\n',
    'b.mtl': 'newmtl glass\nKd 1\nd 0.25',
  };
  const warnings = [];
  const text = `mtllib my walls.mtl b.mtl gone.mtl\n${TRIANGLE}usemtl brick wall\nf 1 2 3\nusemtl glass\nf 1 2 3`;
  const [brick, glass] = decode(text, libraries, (_, message) => warnings.push(message)).materials;
  assert.equal(brick.texture, {
    image: { names: ['maps\\2 bricks.png'] },
    uvSet: 0,
    uvTransform: [2, 0, 0, 3, 0.5, 0],
    wrap: ['clamp', 'clamp'],
  });
  assertClose([...brick.color, ...brick.flatColor, ...glass.color], [1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 0.25]);
  assert.is(glass.alphaMode, 'blend');
  assert.is(warnings.length, 1);
  assert.match(warnings[0], 'gone.mtl');
});

test('maps start at their library, colours may run to 255, and a wholly clear model is opaque', () => {
  const text = 'mtllib looks\\a.mtl\nusemtl a\nv 0 0 0 255 51 0\nv 1 0 0 1 1 1\nv 0 1 0 0 0 0 51\nf 1 2 3';
  const { meshes, materials } = decode(text, { 'looks\\a.mtl': 'newmtl a\nd 0\nmap_Kd skin.png' });
  assert.equal(materials[0].texture.image.names, ['looks/skin.png', 'skin.png']);
  assert.equal([materials[0].alphaMode, materials[0].color[3]], ['unstated', 1]);
  assertClose(meshes[0].colors, [1, 0.2, 0, 1, 1 / 255, 1 / 255, 1 / 255, 1, 0, 0, 0, 0.2]);
});

test('a line that cannot be read is named', () => {
  assertRefused(() => decode(`${TRIANGLE}v 0 1`), 'bad-model', /Line 4 /);
  assertRefused(() => decode('v 0,5 1,0 2,0'), 'bad-model', /decimal points/);
  for (const face of ['1 2 4', '0 1 2', '-4 1 2'])
    assertRefused(() => decode(`${TRIANGLE}f ${face}`), 'bad-model', /not there/);
});

test.run();
