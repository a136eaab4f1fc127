import type { GLTF } from '@gltf-transform/core';
import type { DecoderModule } from 'draco3dgltf';
import { cached } from '../../core/cached.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { BlendShape, Influences, Mesh, ShapeOffsets } from '../../data/model/model.ts';
import { submeshesOf } from '../../data/model/submeshes.ts';
import { accessorOf, readFloats } from './accessors.ts';
import type { BufferViews } from './buffers.ts';
import { damaged, nameOf, readingJson } from './document.ts';
import { isSurface, readTriangles, readVertexBlock, type VertexBlock } from './primitives.ts';

/** One attribute of every block, end to end, with `blank` for the blocks that lack it. */
function join(
  blocks: VertexBlock[],
  parts: (Float32Array | undefined)[],
  width: number,
  blank = 0,
): Float32Array | undefined {
  if (parts.length === 1 || !parts.some(Boolean)) return parts[0];
  const joined = new Float32Array(blocks.reduce((sum, { count }) => sum + count, 0) * width).fill(blank);
  for (const [index, part] of parts.entries()) if (part) joined.set(part, blocks[index].first * width);
  return joined;
}

function flipV(uvs: Float32Array): Float32Array {
  for (let at = 1; at < uvs.length; at += 2) uvs[at] = 1 - uvs[at];
  return uvs;
}

function readUvs(block: VertexBlock, name: string): Float32Array | undefined {
  const uvs = block.read(name, 2);
  return uvs && flipV(uvs);
}

export function readColors(views: BufferViews, block: VertexBlock): Float32Array | undefined {
  const index = block.primitive.attributes.COLOR_0;
  if (index === undefined || accessorOf(views, index).type !== 'VEC3') return block.read('COLOR_0', 4);
  const opaque = block.read('COLOR_0', 3) as Float32Array;
  return new Float32Array(block.count * 4).map((_, at) => (at % 4 === 3 ? 1 : opaque[at - (at >> 2)]));
}

/** Drops the weights of zero from sets of four a vertex, which lie end to end. Returns how many are left. */
function listWeights(
  jointSets: Float32Array,
  weightSets: Float32Array,
  offsets: Uint32Array,
  joints: Uint32Array,
  weights: Float32Array,
): number {
  const setLength = (offsets.length - 1) * 4;
  let entry = 0;
  for (let vertex = 0; vertex < offsets.length - 1; vertex++) {
    for (let first = vertex * 4; first < weightSets.length; first += setLength) {
      for (let at = first; at < first + 4; at++) {
        joints[entry] = jointSets[at];
        weights[entry] = weightSets[at];
        if (weightSets[at] > 0) entry++;
      }
    }
    offsets[vertex + 1] = entry;
  }
  return entry;
}

function readInfluences(blocks: VertexBlock[], vertexCount: number): Influences | undefined {
  const gather = (name: string): Float32Array | undefined =>
    join(
      blocks,
      blocks.map((block) => block.read(name, 4)),
      4,
    );
  const jointSets: Float32Array[] = [];
  const weightSets: Float32Array[] = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = [gather(`JOINTS_${set}`), gather(`WEIGHTS_${set}`)];
    if (!joints || !weights) break;
    jointSets.push(joints);
    weightSets.push(weights);
  }
  if (jointSets.length === 0) return undefined;
  const offsets = new Uint32Array(vertexCount + 1);
  const joints = new Uint32Array(vertexCount * jointSets.length * 4);
  const weights = new Float32Array(joints.length);
  const count = listWeights(
    joinArrays(Float32Array, jointSets),
    joinArrays(Float32Array, weightSets),
    offsets,
    joints,
    weights,
  );
  return { offsets, joints: joints.subarray(0, count), weights: weights.subarray(0, count) };
}

function readShapeOffsets(views: BufferViews, blocks: VertexBlock[], shape: number): ShapeOffsets {
  const vertices: number[] = [];
  const offsets: number[] = [];
  for (const { primitive, first, count } of blocks) {
    const index = primitive.targets?.[shape]?.POSITION;
    if (index === undefined) continue;
    if (accessorOf(views, index).count !== count) throw damaged("a morph target does not match its mesh's positions");
    const moves = readFloats(views, index, 3);
    views.reserve(-moves.byteLength);
    for (let at = 0; at < moves.length; at += 3) {
      if (!moves[at] && !moves[at + 1] && !moves[at + 2]) continue;
      vertices.push(first + at / 3);
      offsets.push(moves[at], moves[at + 1], moves[at + 2]);
    }
  }
  return { vertices: Uint32Array.from(vertices), offsets: Float32Array.from(offsets) };
}

function readBlendShapes(views: BufferViews, mesh: GLTF.IMesh, blocks: VertexBlock[]): BlendShape[] {
  const primitive = blocks.find((block) => block.primitive.targets)?.primitive;
  // Blender names them on the mesh, and UniVRM on the primitive.
  const names = (mesh.extras?.targetNames ?? primitive?.extras?.targetNames) as string[] | undefined;
  return (primitive?.targets ?? []).map((_, shape) => ({
    name: nameOf({ name: names?.[shape] }, `Shape ${shape}`),
    weight: Number(mesh.weights?.[shape]) || 0,
    load: () => readingJson(() => readShapeOffsets(views, blocks, shape)),
  }));
}

/** A glTF mesh with a submesh for each primitive that is a surface. */
export function readMesh(views: BufferViews, draco: DecoderModule | undefined, mesh: GLTF.IMesh, index: number): Mesh {
  const blocksByKey = new Map<string, VertexBlock>();
  let vertexCount = 0;
  const triangleLists = mesh.primitives.filter(isSurface).map((primitive) => {
    const key = JSON.stringify([primitive.attributes, primitive.targets?.[0], primitive.extensions]);
    const block = cached(blocksByKey, key, () => readVertexBlock(views, draco, primitive, vertexCount));
    vertexCount = Math.max(vertexCount, block.first + block.count);
    return readTriangles(views, primitive, block);
  });

  const blocks = [...blocksByKey.values()];
  const gather = (
    width: number,
    read: (block: VertexBlock) => Float32Array | undefined,
    blank?: number,
  ): Float32Array | undefined => join(blocks, blocks.map(read), width, blank);
  const whereAllHave = (name: string, width: number): Float32Array | undefined =>
    blocks.every(({ primitive }) => name in primitive.attributes)
      ? gather(width, (block) => block.read(name, width))
      : undefined;
  return {
    name: nameOf(mesh, `Mesh ${index}`),
    positions: gather(3, (block) => block.positions) ?? new Float32Array(),
    normals: whereAllHave('NORMAL', 3),
    tangents: whereAllHave('TANGENT', 4),
    uv0: gather(2, (block) => readUvs(block, 'TEXCOORD_0')),
    uv1: gather(2, (block) => readUvs(block, 'TEXCOORD_1')),
    colors: gather(4, (block) => readColors(views, block), 1),
    indices: joinArrays(Uint32Array, triangleLists),
    submeshes: submeshesOf(triangleLists.map(({ length }) => length)),
    influences: readInfluences(blocks, vertexCount),
    blendShapes: readBlendShapes(views, mesh, blocks),
  };
}
