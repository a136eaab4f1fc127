import { boundsOf } from '../../../data/model/bounds.ts';
import { fourWeightsOf } from '../../../data/model/four-weights.ts';
import type { Mesh } from '../../../data/model/model.ts';
import { modelOfMesh } from '../../../data/model/nodes.ts';
import { simplifyModel } from '../../../export/simplify.ts';
import { decodeDmi, dmiLayoutOf, encodeDmi } from '../../../formats/dmi/codec.ts';
import { encodeGlb } from '../../../formats/glb/encode.ts';
import { decodeMeshAsset } from '../../../formats/unity-mesh/asset.ts';
import { unityMeshOf } from '../../../formats/unity-mesh/from-model.ts';
import { type UnityMesh, vertexCountOf } from '../../../formats/unity-mesh/mesh.ts';
import { splitMesh } from '../../../formats/unity-mesh/split.ts';
import { unityModelOf } from '../../../formats/unity-mesh/tree.ts';
import { decodeUnityMesh, encodeUnityMesh } from '../../../formats/unity-mesh/unm.ts';
import { decodeUnityModel, encodeUnityModel } from '../../../formats/unity-mesh/unmo.ts';
import { encodeBc7 } from '../../../kernels/bc7.ts';
import { reduceImage } from '../../../kernels/image.ts';
import { type MeshCodecKernels, openMeshCodecKernels } from '../../../kernels/mesh-codecs.ts';
import { writeAsset } from '../../../unity/write/asset.ts';
import { meshAsset } from '../../../unity/write/mesh.ts';
import { sampleShell } from '../../samples/shell.ts';
import { samplePixels } from '../../samples/texture.ts';
import type { BenchCase, PreparedCase } from '../case.ts';

const KERNEL_BYTES = 3 * 2 ** 18;
const BLOCK_WIDTH = 1024;

let sample: Mesh | undefined;

function shell(): Mesh {
  sample ??= sampleShell();
  return sample;
}

/** A kernel between two arrays of the same size, with `itemBytes` to an item. */
function kernelCase(
  name: string,
  item: string,
  itemBytes: number,
  call: (kernels: MeshCodecKernels, from: number, to: number, items: number) => unknown,
): BenchCase {
  function prepare(): PreparedCase {
    const arena = openMeshCodecKernels(KERNEL_BYTES * 2);
    const { byteOffset: from } = arena.zeros(Uint8Array, KERNEL_BYTES);
    const { byteOffset: to } = arena.zeros(Uint8Array, KERNEL_BYTES);
    const items = KERNEL_BYTES / itemBytes;
    const run = (): unknown => call(arena.kernels, from, to, items);
    return { run, bytes: KERNEL_BYTES, item, items, dispose: () => arena[Symbol.dispose]() };
  }
  return { name: `kernel/${name}`, prepare };
}

interface Codec<Data> {
  data(): Data;
  encode(data: Data): Uint8Array | Promise<Uint8Array>;
  decode(bytes: Uint8Array): unknown;
  /** Where the file is compressed. */
  plainBytes?(data: Data): number;
}

function codecCases<Data>(name: string, codec: Codec<Data>): [encode: BenchCase, decode: BenchCase] {
  async function prepare(direction: 'encode' | 'decode'): Promise<PreparedCase> {
    const data = codec.data();
    const file = await codec.encode(data);
    return {
      run: direction === 'encode' ? () => codec.encode(data) : () => codec.decode(file),
      bytes: codec.plainBytes?.(data) ?? file.length,
      item: 'vertices',
      items: shell().positions.length / 3,
    };
  }
  return [
    { name: `encode/${name}`, prepare: () => prepare('encode') },
    { name: `decode/${name}`, prepare: () => prepare('decode') },
  ];
}

async function meshAssetOf({ positions, indices }: UnityMesh): Promise<Uint8Array> {
  const bounds = boundsOf([positions]);
  const vertexCount = positions.length / 3;
  const submeshes = [
    { topology: 'triangles' as const, indexCount: indices.length, firstVertex: 0, vertexCount, bounds },
  ];
  const pieces: Buffer[] = [];
  const asset = meshAsset({
    name: 'Shell',
    vertices: positions,
    normals: false,
    indices,
    indexBytes: 4,
    submeshes,
    bounds,
  });
  await writeAsset({ write: async (piece) => void pieces.push(Buffer.from(piece)) }, asset);
  return Buffer.concat(pieces);
}

const unityShell = (): UnityMesh => unityMeshOf(shell());

const [, decodeAsset] = codecCases('mesh-asset', { data: unityShell, encode: meshAssetOf, decode: decodeMeshAsset });

export const cases: BenchCase[] = [
  {
    name: 'encode/bc7',
    prepare() {
      const image = reduceImage({ width: 256, height: 256, channels: 3, pixels: samplePixels(256) }, 256, 256);
      return {
        run: () => encodeBc7(image),
        bytes: image.pixels.length,
        item: 'pixels',
        items: image.pixels.length / 4,
      };
    },
  },
  {
    name: 'kernel/simplify',
    prepare() {
      const model = modelOfMesh('sample', sampleShell(60, 40));
      const { positions, indices } = model.meshes[0];
      const run = (): unknown => simplifyModel(model, indices.length / 6);
      return { run, bytes: positions.byteLength + indices.byteLength, item: 'vertices', items: positions.length / 3 };
    },
  },
  kernelCase('mirror', 'vertices', 12, (kernels, from, _to, items) => kernels.mirrorVectors(from, items * 3, 3)),
  kernelCase('winding', 'triangles', 12, (kernels, from, to, items) => kernels.reverseWinding(from, to, items * 3)),
  kernelCase('index-pixels', 'indices', 4, (kernels, from, _to, items) => kernels.packIndices(from, items)),
  kernelCase('vector-pixels', 'vertices', 16, (kernels, from, to, items) => kernels.packVectors(from, to, items, 3)),
  kernelCase('exr-channels', 'pixels', 16, (kernels, from, to, items) =>
    kernels.splitChannels(from, to, BLOCK_WIDTH, items / BLOCK_WIDTH),
  ),
  kernelCase('exr-predict', 'pixels', 16, (kernels, from, to) => kernels.predict(from, to, KERNEL_BYTES)),
  kernelCase('exr-unpredict', 'pixels', 16, (kernels, from, to) => kernels.unpredict(from, to, KERNEL_BYTES)),
  {
    name: 'kernel/four-weights',
    prepare() {
      const items = shell().positions.length / 3;
      const offsets = new Uint32Array(items + 1).map((_, vertex) => vertex * 6);
      const joints = new Uint32Array(items * 6).map((_, entry) => entry % 7);
      const weights = new Float32Array(items * 6).map((_, entry) => 1 + Math.sin(entry));
      const mesh = { ...shell(), influences: { offsets, joints, weights } };
      return { run: () => fourWeightsOf(mesh, [0, 1, 2, 3, 4, 5, 6], 0), bytes: items * 52, item: 'vertices', items };
    },
  },
  {
    name: 'kernel/split-mesh',
    prepare() {
      const mesh = unityMeshOf(sampleShell(350, 200));
      const items = vertexCountOf(mesh);
      return { run: () => splitMesh(mesh), bytes: items * 32 + mesh.indices.byteLength, item: 'vertices', items };
    },
  },
  ...codecCases('dmi', {
    data: unityShell,
    encode: encodeDmi,
    decode: decodeDmi,
    plainBytes: (mesh) => dmiLayoutOf(mesh).pixelCount * 16,
  }),
  ...codecCases('unitymesh', { data: unityShell, encode: encodeUnityMesh, decode: decodeUnityMesh }),
  ...codecCases('unitymodel', {
    data: () => unityModelOf(modelOfMesh('sample', shell()), 'Shell'),
    encode: encodeUnityModel,
    decode: decodeUnityModel,
  }),
  decodeAsset,
  {
    name: 'encode/glb',
    prepare() {
      const model = modelOfMesh('sample', shell());
      return {
        run: () => encodeGlb(model),
        bytes: encodeGlb(model).length,
        item: 'vertices',
        items: shell().positions.length / 3,
      };
    },
  },
];
