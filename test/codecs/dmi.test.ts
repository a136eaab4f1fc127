import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { decodeDmi, dmiLayoutOf, encodeDmi } from '../../src/formats/dmi/codec.ts';
import { PixelReader, parseExr } from '../../src/formats/dmi/exr-read.ts';
import { encodeExr } from '../../src/formats/dmi/exr-write.ts';
import { modelOfDmi } from '../../src/formats/dmi/to-model.ts';
import { unityMeshOf } from '../../src/formats/unity-mesh/from-model.ts';
import { mirrorVectors, openMeshCodecKernels } from '../../src/kernels/mesh-codecs.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertEveryCutFails, assertSameMesh, meshes, randomFrom, randomMesh, refuses, SEEDED } from './support.ts';

const withOpenExr = spawnSync('exrheader').error ? test.skip : test;

/** The pixel stream that the importer should see, worked out from the format alone. */
function streamOf(mesh, version, side) {
  const stream = new Float32Array(side * side * 4);
  const table = version === 3 ? mesh.submeshes : [];
  const counts = [mesh.positions.length / 3, mesh.normals.length / 3, mesh.uv0.length / 2, mesh.indices.length];
  stream.set([0x564f59, 0x454741, Infinity, Number.NaN, version, 0, 0, 0, ...counts, table.length]);
  let pixel = 16;
  for (const [values, width] of [
    [mesh.positions, 3],
    [mesh.normals, 3],
    [mesh.uv0, 2],
    [mesh.indices, 4],
  ]) {
    for (let at = 0; at < values.length; at += width) stream.set(values.subarray(at, at + width), pixel++ * 4);
  }
  let start = 0;
  for (const count of table) {
    stream.set([start, count], pixel++ * 4);
    start += count;
  }
  return stream;
}

const int32s = (...values) => Buffer.from(Int32Array.from(values).buffer);

/** An uncompressed EXR of any shape, with an attribute that a reader must skip. */
function plainExr(stream, width, { type = 2, compression = 0, top = 0, names = 'ABGR' } = {}) {
  const height = Math.ceil(stream.length / 4 / width);
  const attribute = (name, value) => Buffer.concat([Buffer.from(`${name}\0type\0`), int32s(value.length), value]);
  const channels = [...names].flatMap((name) => [Buffer.from(`${name}\0`), int32s(type, 0, 1, 1)]);
  const header = Buffer.concat([
    int32s(20000630, 2),
    attribute('channels', Buffer.concat([...channels, Buffer.of(0)])),
    attribute('compression', Buffer.of(compression)),
    attribute('dataWindow', int32s(0, top, width - 1, top + height - 1)),
    attribute('xDensity', int32s(72)),
    Buffer.of(0),
  ]);
  const rows = Array.from({ length: height }, (_, y) => {
    const floatAt = (at) => stream[((height - 1 - y) * width + (at % width)) * 4 + 3 - Math.floor(at / width)] ?? 0;
    const row = Float32Array.from({ length: width * 4 }, (_, at) => floatAt(at));
    return Buffer.concat([int32s(top + y, row.byteLength), Buffer.from(row.buffer)]);
  });
  const offsets = rows.map((row, y) => int32s(header.length + height * 8 + y * row.length, 0));
  return Buffer.concat([header, ...offsets, ...rows]);
}

const small = randomMesh({ vertices: 9, triangles: [3, 2], attributes: ['normals', 'uv0'] });
const withFloat = (at, value) => plainExr(streamOf(small, 3, 16).with(at, value), 16);

test('random meshes survive a round trip, less their empty submeshes', async () => {
  const roundTrip = fc.asyncProperty(meshes(['normals', 'uv0']), fc.constantFrom('y', 'z'), async (mesh, up) => {
    const filled = mesh.submeshes.filter(Boolean);
    const image = decodeDmi(await encodeDmi(mesh, up));
    assert.equal([image.version, image.up], [filled.length > 1 ? 3 : 2, up]);
    assertSameMesh(image.mesh, { ...mesh, submeshes: filled.length > 0 ? filled : [0] });
  });
  await fc.assert(roundTrip, SEEDED);
});

test('the image is the smallest square that holds the mesh, and at least 16 a side', async () => {
  const sideFor = async (vertices) => parseExr(await encodeDmi(randomMesh({ vertices, triangles: [4] }))).width;
  assert.equal(await Promise.all([3, 237, 238, 1005, 1006].map(sideFor)), [16, 16, 32, 32, 64]);
});

test('65,535 vertices fit, and 65,536 are refused rather than wrapped', async () => {
  const full = randomMesh({ vertices: 65535, triangles: [21845], attributes: ['normals', 'uv0'] });
  assertSameMesh(decodeDmi(await encodeDmi(full)).mesh, full);
  const error = await encodeDmi(randomMesh({ vertices: 65536, triangles: [1] })).catch((error) => error);
  assert.is(error.code, 'too-large');
});

withOpenExr("OpenEXR's tools read every float", async () => {
  const shell = unityMeshOf(sampleShell(60, 41));
  for (const mesh of [small, shell]) {
    const { version, side } = dmiLayoutOf(mesh);
    const box = sandbox({ 'ours.exr': await encodeDmi(mesh, mesh === small ? 'y' : 'z') });
    assert.match(execFileSync('exrheader', [box.path('ours.exr')]).toString(), 'zip, multi-scanline');
    // One uncompressed tile is the whole picture, scanline by scanline, at the end of the file.
    execFileSync('exrmaketiled', [
      '-z',
      'none',
      '-t',
      `${side}`,
      `${side}`,
      box.path('ours.exr'),
      box.path('plain.exr'),
    ]);
    const read = box.read('plain.exr').subarray(-side * side * 16);
    const expected = plainExr(streamOf(mesh, version, side), side).subarray(-side * (side * 16 + 8));
    for (let y = 0; y < side; y++) {
      const row = expected.subarray(y * (side * 16 + 8) + 8, (y + 1) * (side * 16 + 8));
      assert.ok(row.equals(read.subarray(y * side * 16, (y + 1) * side * 16)), `scanline ${y}`);
    }
  }
});

test('a block that deflate cannot shrink is stored as it is', async () => {
  const side = 16;
  using arena = openMeshCodecKernels(side * side * 16 * 4);
  const noise = arena.adopt(Uint32Array.from({ length: side * side * 4 }, randomFrom(3, 2 ** 32)));
  const exr = parseExr(await encodeExr(arena, new Float32Array(noise.buffer, noise.byteOffset, noise.length), side));
  assert.is(exr.blocks[0].data.length, noise.byteLength);
  using pixels = new PixelReader(exr);
  assert.equal(new Uint32Array(pixels.vectors(side * side, 4).buffer), noise.slice());
});

test('the predictor is undone for a block of any length', () => {
  const undo = fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(), (pixels, seed) => {
    const raw = Uint8Array.from({ length: pixels * 16 }, randomFrom(seed, 256));
    const sorted = [...raw.filter((_, at) => at % 2 === 0), ...raw.filter((_, at) => at % 2 === 1)];
    using arena = openMeshCodecKernels(raw.length * 2);
    const predicted = arena.adopt(
      Uint8Array.from(sorted, (byte, at) => (at === 0 ? byte : byte - sorted[at - 1] + 128)),
    );
    const restored = arena.allocate(Uint8Array, raw.length);
    arena.kernels.unpredict(predicted.byteOffset, restored.byteOffset, raw.length);
    assert.equal(restored.slice(), raw);
  });
  fc.assert(undo, SEEDED);
});

test('versions 0 to 3 are read, from an image of any shape', () => {
  for (const [version, width] of [
    [0, 16],
    [1, 7],
    [2, 1],
    [3, 301],
  ]) {
    const image = decodeDmi(plainExr(streamOf(small, version, 16), width, { top: -version }));
    assert.equal([image.version, image.up], [version, version < 2 ? 'y' : 'z']);
    assertSameMesh(image.mesh, { ...small, submeshes: version === 3 ? [9, 6] : [15] });
  }
});

test('submeshes follow the table, in whatever order it lists them', () => {
  const stream = streamOf(small, 3, 16);
  stream.set([9, 6, 0, 0, 0, 9], (16 + 27 + 4) * 4);
  const { indices, submeshes } = decodeDmi(plainExr(stream, 16)).mesh;
  assert.equal(submeshes, [6, 9]);
  assert.equal([...indices], [...small.indices.subarray(9), ...small.indices.subarray(0, 9)]);
});

test("the Blender exporter's unmirrored normals are mended, and right ones left alone", () => {
  const shell = sampleShell(30, 20);
  const mesh = unityMeshOf(shell);
  for (const normals of [mesh.normals, mirrorVectors(mesh.normals, 3)]) {
    assert.equal(modelOfDmi({ version: 3, up: 'z', mesh: { ...mesh, normals } }).meshes[0].normals, shell.normals);
  }
});

test('every truncation is an error that says so', async () => {
  assertEveryCutFails(await encodeDmi(randomMesh({ vertices: 250, triangles: [2, 1] })), decodeDmi);
});

test('other images and damaged meshes are refused by name', async () => {
  const stream = streamOf(small, 3, 16);
  refuses(() => decodeDmi(plainExr(stream, 16, { type: 1 })), 'unsupported-exr');
  refuses(() => decodeDmi(plainExr(stream, 16, { compression: 4 })), 'unsupported-exr');
  refuses(() => decodeDmi(plainExr(stream, 16, { names: 'BGR' })), 'unsupported-exr');
  refuses(() => decodeDmi(withFloat(0, 0.5)), 'not-a-mesh');
  refuses(() => decodeDmi(withFloat(4, 4)), 'unsupported-version');
  for (const count of [1e9, -3, Number.NaN, 8]) refuses(() => decodeDmi(withFloat(8, count)), 'bad-mesh');
  for (const index of [9, -1, Number.NaN]) refuses(() => decodeDmi(withFloat((16 + 27) * 4, index)), 'bad-mesh');
  refuses(() => decodeDmi(withFloat((16 + 27 + 4) * 4 + 1, 300)), 'bad-mesh');

  const file = Buffer.from(await encodeDmi(small));
  refuses(() => decodeDmi(file.with(-20, file.at(-20) ^ 255)), 'bad-exr');
  file.set(int32s(5000, 5000), file.indexOf('dataWindow') + 29);
  refuses(() => decodeDmi(file), 'too-large');
});

test.run();
