import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { extract } from 'tar-stream';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { assetBytes, writeAsset } from '../../src/unity/write/asset.ts';
import { encodeMaterial } from '../../src/unity/write/material.ts';
import { meshAsset } from '../../src/unity/write/mesh.ts';
import { encodeMeta } from '../../src/unity/write/meta.ts';
import { PackageWriter } from '../../src/unity/write/package.ts';
import { prefabAsset } from '../../src/unity/write/prefab.ts';
import { formatFloat, formatName } from '../../src/unity/write/syntax.ts';
import { textureAsset } from '../../src/unity/write/texture.ts';
import { shared, withShared } from '../support/shared.ts';

const GUID = '0123456789abcdef0123456789abcdef';
const reference = { fileID: 4300000, guid: GUID, type: 2 };
const bounds = { min: [-1, 0, 0], max: [1, 2, 4] };

/** Like a real file, it reads what it is given only later. */
function slowFile() {
  const chunks = [];
  return {
    async write(data) {
      await setImmediate();
      chunks.push(Buffer.from(data));
    },
    bytes: () => Buffer.concat(chunks),
  };
}

async function textOf(asset) {
  const file = slowFile();
  await writeAsset(file, asset);
  assert.is(file.bytes().length, assetBytes(asset));
  return file.bytes().toString();
}

const hexAsset = (data) => ({ type: 'texture', parts: ['a', data, 'z'] });
const sample = (name) => readFileSync(shared(`formats/samples/${name}`), 'utf8');
const keysOf = (text) => [...new Set(text.match(/^[ -]*[a-zA-Z_][\w [\]]*:/gm))].filter((key) => !/- _/.test(key));

test('hex is right for any pieces from one reused buffer', async () => {
  const data = randomBytes(1_700_003);
  const sizes = fc.array(fc.oneof(fc.nat(40), fc.nat(560_000)), { maxLength: 3 });
  const property = fc.asyncProperty(sizes, async (lengths) => {
    const byteLength = lengths.reduce((sum, length) => sum + length, 0);
    function* pieces() {
      const buffer = Buffer.alloc(560_001).subarray(1);
      let start = 0;
      for (const length of lengths) {
        yield buffer.subarray(0, data.copy(buffer, 0, start, start + length));
        start += length;
      }
    }
    const text = await textOf(hexAsset({ byteLength, pieces: pieces() }));
    assert.ok(text === `a${data.toString('hex', 0, byteLength)}z`);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('any name reads back as the same text', () => {
  const tricky = fc.constantFrom('null', 'No', '1e5', 'a: b', 'a #b', '- x', ' x', 'x ', '', '"\\', '庭\n😀', '*a');
  const property = fc.property(fc.oneof(tricky, fc.string(), fc.string({ unit: 'binary' })), (name) => {
    assert.is(parse(`m_Name: ${formatName(name)}`, { version: '1.1' }).m_Name, name);
    assert.match(formatName(name), /^[ -~]+$/);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test('floats read back exactly, in few digits', () => {
  assert.is(formatFloat(0.005), '0.005');
  const property = fc.property(fc.float({ noNaN: true }), (value) => Math.fround(Number(formatFloat(value))) === value);
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('the links of a prefab go both ways, and fileIDs do not depend on the number of children', async () => {
  const child = { name: 'part', renderer: { mesh: reference, materials: [reference], lit: true } };
  const objectsOf = async (children) =>
    new Map(
      (await textOf(prefabAsset({ name: 'root' }, children)))
        .split(/^--- !u!\d+ &/m)
        .slice(1)
        .map((text) => [Number.parseInt(text, 10), Object.values(parse(text.replace(/^\d+/, '')))[0]]),
    );
  const objects = await objectsOf([child, child]);
  assert.is(objects.size, 10);
  for (const [id, object] of objects) {
    for (const { component } of object.m_Component ?? [])
      assert.is(objects.get(component.fileID).m_GameObject.fileID, id);
    for (const { fileID } of object.m_Children ?? []) assert.is(objects.get(fileID).m_Father.fileID, id);
  }
  assert.equal([...(await objectsOf([child])).keys()], [...objects.keys()].slice(0, 6));
});

withShared(test)('files have the keys that Unity writes, in its order', async () => {
  const submesh = { topology: 'points', indexCount: 1, firstVertex: 0, vertexCount: 1, bounds };
  const mesh = { name: 'm', vertices: new Float32Array(3), normals: false, indices: new Uint16Array(1), indexBytes: 2 };
  const meshText = await textOf(meshAsset({ ...mesh, submeshes: [submesh], bounds }));
  assert.equal(keysOf(meshText), keysOf(sample('unity-mesh-v11.asset')));
  assert.match(meshText, 'm_Center: {x: 0, y: 1, z: 2}\n    m_Extent: {x: 1, y: 1, z: 2}');

  const prefab = prefabAsset({ name: 'p', renderer: { mesh: reference, materials: [reference], lit: true } });
  assert.equal(keysOf(await textOf(prefab)), keysOf(sample('unity-2022.prefab').split('--- !u!114')[0]));

  const material = { name: 'm', shader: reference, keywords: [], renderQueue: -1, floats: {}, colors: {} };
  assert.equal(
    keysOf(encodeMaterial({ ...material, textures: { _A: null } })),
    keysOf(sample('unity-material-v8.mat')),
  );

  const texture = textureAsset({ name: 't', width: 1, height: 1, format: 'RFloat', data: new Float32Array(1) });
  const keysOf2019 = keysOf(sample('unity-texture2d.asset')).filter((key) => !key.includes('MasterTextureLimit'));
  assert.equal(
    keysOf(await textOf(texture)).filter((key) => keysOf2019.includes(key)),
    keysOf2019,
  );

  assert.is(encodeMeta('material', '497c9bbeaae5e7a4790764704c8983e5'), sample('unity-material-v8.mat.meta'));
  assert.is(encodeMeta('prefab', '807c1091efa8db948bd08eb09f014c8b'), sample('unity-2022.prefab.meta'));
});

test('a package is a gzip named archtemp.tar, with the same bytes each time', async () => {
  const data = randomBytes(3_000_001);
  async function packed() {
    const file = slowFile();
    const archive = new PackageWriter(file);
    await Promise.all([
      archive.add('Assets/庭.asset', GUID, hexAsset(data)),
      archive.add('Assets/a.prefab', 'f'.repeat(32), prefabAsset({ name: 'a' })),
    ]);
    await archive.finish();
    return file.bytes();
  }
  const bytes = await packed();
  assert.ok(bytes.equals(await packed()));
  assert.is(bytes.toString('latin1', 10, 23), 'archtemp.tar\0');
  const entries = new Map();
  const reader = extract();
  reader.end(gunzipSync(bytes));
  for await (const entry of reader) {
    const chunks = [];
    for await (const chunk of entry) chunks.push(chunk);
    entries.set(entry.header.name, Buffer.concat(chunks).toString());
  }
  const namesOf = (guid) => ['', 'asset', 'asset.meta', 'pathname'].map((name) => `${guid}/${name}`);
  assert.equal([...entries.keys()], [GUID, 'f'.repeat(32)].flatMap(namesOf));
  assert.ok(entries.get(`${GUID}/asset`) === `a${data.toString('hex')}z`);
  assert.is(entries.get(`${GUID}/pathname`), 'Assets/庭.asset');
  assert.is(entries.get(`${GUID}/asset.meta`), encodeMeta('texture', GUID));
});

test('a failed write is thrown as itself, loose or packed', async () => {
  const asset = hexAsset(randomBytes(6_000_000));
  async function packed(file) {
    const archive = new PackageWriter(file);
    await archive.add('Assets/a.asset', GUID, asset);
    await archive.finish();
  }
  for (const writer of [(file) => writeAsset(file, asset), packed]) {
    for (const goodWrites of [0, 2, 10]) {
      let count = 0;
      const write = async () => (count++ < goodWrites ? undefined : Promise.reject(new Error('disk full')));
      assert.is(await writer({ write }).catch((error) => error.message), 'disk full');
    }
  }
});

test.run();
