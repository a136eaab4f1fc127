import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx, sampleAvatarObj } from '../../src/cli/samples/avatar.ts';
import { encodeAsciiFbx, encodeBinaryFbx } from '../../src/cli/samples/fbx-writer.ts';
import { AssetError } from '../../src/core/errors.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { withNormals } from '../../src/data/model/normals.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { decodeObj } from '../../src/formats/obj/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertRefused, object, sections, triangles } from './support.ts';

const smallAvatar = (encoding) => sampleAvatarFbx({ triangles: 100, blendShapes: 2, textureSize: 0, encoding });
const withGeometry = (...children) =>
  encodeBinaryFbx(
    sections(
      [object('Model', 1, 'a', 'Mesh'), object('Geometry', 2, '', 'Mesh', ...children)],
      [
        [1, 0],
        [2, 1],
      ],
    ),
  );

test('an FBX cut off anywhere before its footer is refused', async () => {
  for (const [encoding, footer] of [
    ['binary', 176],
    ['ascii', 1],
  ]) {
    const bytes = await smallAvatar(encoding);
    for (let length = bytes.length - footer - 1; length >= 0; length -= 53) {
      assert.throws(
        () => decodeFbx(bytes.subarray(0, length)),
        (error) => error instanceof AssetError,
        `${encoding}, ${length} bytes`,
      );
    }
  }
});

test('a file with changed bytes gives a sound model or a clear error', async () => {
  const files = [
    [decodeFbx, await smallAvatar('binary')],
    [decodeFbx, await smallAvatar('ascii')],
    [decodeObj, sampleAvatarObj(100)],
  ];
  for (const [decode, original] of files) {
    const edit = fc.tuple(
      fc.noBias(fc.nat(original.length - 1)),
      fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0-9e:{}",/\n'))),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of edits) bytes[at] = value;
      try {
        for (const { mesh } of bakeModel(decode(bytes))) {
          const { indices, positions } = withNormals({ ...mesh, normals: undefined });
          assert.ok(indices.every((index) => index < positions.length / 3));
        }
      } catch (error) {
        if (!(error instanceof AssetError)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  }
});

test('each fault is named', () => {
  const [points, corners] = triangles(40);
  assertRefused(
    () => decodeFbx(withGeometry(points, ['PolygonVertexIndex', [Int32Array.of(0, 1, ~500)]])),
    'bad-model',
    /vertex that is not there/,
  );
  assertRefused(
    () => decodeFbx(withGeometry(['Vertices', [new Float64Array(360).fill(NaN)]], corners)),
    'bad-model',
    /not a finite/,
  );
  const loop = sections(
    [object('Model', 1, 'a', 'Null'), object('Model', 2, 'b', 'Null')],
    [
      [1, 2],
      [2, 1],
    ],
  );
  assertRefused(() => decodeFbx(encodeAsciiFbx(loop)), 'bad-model', /own ancestor/);

  const boastful = withGeometry(points, corners);
  boastful.writeUInt32LE(2 ** 31, boastful.indexOf('Vertices') + 9);
  assertRefused(() => decodeFbx(boastful), 'bad-model', /claims more/);
  const old = withGeometry(points, corners);
  old.writeUInt32LE(5800, 23);
  assertRefused(() => decodeFbx(old), 'unsupported-version', /5800/);
});

test('files past the limits are refused', () => {
  const huge = withGeometry(
    ['Vertices', [new Float64Array(200_000).map((_, index) => Math.sin(index))]],
    triangles(1)[1],
  );
  huge.writeUInt32LE(2 ** 27 + 1, huge.indexOf('Vertices') + 9);
  assertRefused(() => decodeFbx(huge), 'too-large', /1 GB/);
  assertRefused(
    () => decodeObj(Buffer.from(`v 0 0 0\n${`f${' 1'.repeat(10_000)}\n`.repeat(3001)}`)),
    'too-large',
    /30 million/,
  );
  assertRefused(() => decodeFbx(Buffer.from(`; FBX 7.4.0\n${':'.repeat(20_000_000)}`)), 'too-large', /20 million/);
});

test('a chain of 20,000 nodes does not overflow the stack', () => {
  const ids = Array.from({ length: 20_000 }, (_, index) => index + 1);
  const file = encodeAsciiFbx(
    sections(
      ids.map((id) => object('Model', id, '', 'Null')),
      ids.map((id) => [id, id - 1]),
    ),
  );
  assert.is(decodeFbx(file).nodes.at(-1).parent, 19_998);
});

test('the command line names a cut-off file and a Git LFS pointer', async () => {
  const box = sandbox({
    'cut.fbx': (await smallAvatar('binary')).subarray(0, 9000),
    'pointer.fbx': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12345\n`,
  });
  for (const [name, words] of [
    ['cut.fbx', /ends too early/],
    ['pointer.fbx', /git lfs pull/],
  ]) {
    const { code, stdout, stderr } = await box.vrkiln('inspect', name);
    assert.is(code, 1);
    assert.match(stdout + stderr, words);
  }
});

test.run();
