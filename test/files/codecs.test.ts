import sharp from 'sharp';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleTga } from '../../src/cli/samples/texture.ts';
import * as codecs from '../../src/library/codecs.ts';
import { dataUri, flatImage, squareGltf } from '../avatars/support.ts';
import { capture } from '../support/library.ts';
import { assertRefusal, zip } from './support.ts';

const test = suite("the library's codecs compose");
const RED = await flatImage('red');

const textureAfterGlb = async (model) =>
  (await codecs.decodeGltf(codecs.encodeGlb(model))).materials[0].texture?.image.bytes;

test("a glTF's textures reach the GLB, whether embedded or beside it", async () => {
  for (const image of [RED, await sharp(RED).webp().toBuffer()]) {
    assert.ok(image.equals(await textureAfterGlb(await codecs.decodeGltf(squareGltf({ image: dataUri(image) })))));
  }
  assert.ok(RED.equals(await textureAfterGlb(await codecs.decodeGltf(squareGltf({ image: 'a.png' }), () => RED))));
});

test('a zipped OBJ with a TGA becomes a GLB with a PNG', async () => {
  const model = await codecs.decodeModel(
    zip({
      'a.obj': 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n',
      'a.mtl': 'newmtl a\nmap_Kd a.tga',
      'Textures/a.tga': sampleTga(16, 'plain'),
    }),
  );
  const { format, width } = await sharp(await textureAfterGlb(model)).metadata();
  assert.equal([format, width], ['png', 16]);
});

test('what decodeDmi gives is a mesh, and keeps its up axis', async () => {
  const positions = Float32Array.of(0, 0, 0, 0, 1, 0, 1, 0, 0);
  const mesh = codecs.createUnityMesh({ positions, indices: Uint32Array.of(0, 1, 2), submeshes: [3] });
  const file = await codecs.encodeDmi(mesh, 'y');
  const image = codecs.decodeDmi(file);
  assert.equal(await codecs.encodeDmi(image), file);
  assert.equal(codecs.encodeUnityMesh(image), codecs.encodeUnityMesh(image.mesh));
  assert.is((await codecs.decodeModel(file)).meshes[0].indices.length, 3);
});

test('a zipped capture is read, and bytes in memory reach no file of the disk', async () => {
  assert.equal(await codecs.decodeSplats(zip({ 'a.ply': capture(5) })), await codecs.decodeSplats(capture(5)));
  const naming = String(squareGltf()).replace(/data:[^"]+/, JSON.stringify(process.execPath).slice(1, -1));
  await assertRefusal(() => codecs.decodeModel(Buffer.from(naming)), 'missing-file');
});

test.run();
