import { cached } from '../../core/cached.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { BlendShape, Influences, Material, Mesh, Model } from '../../data/model/model.ts';
import { createNode, identityMatrix, invertMatrix, transformOf } from '../../data/model/nodes.ts';
import { submeshesOf } from '../../data/model/submeshes.ts';
import type { Piece } from './pieces.ts';

const vertexCountOf = ({ mesh }: Piece): number => mesh.positions.length / 3;

const queueOf = ({ alphaMode, renderOrder = 0 }: Material): number =>
  alphaMode === 'blend' ? renderOrder : Number.MIN_SAFE_INTEGER;

function joinAttribute(
  pieces: Piece[],
  name: 'positions' | 'normals' | 'uv0' | 'uv1' | 'colors',
  width: number,
  filler = 0,
): Float32Array | undefined {
  if (!pieces.some(({ mesh }) => mesh[name])) return undefined;
  return joinArrays(
    Float32Array,
    pieces.map((piece) => piece.mesh[name] ?? new Float32Array(vertexCountOf(piece) * width).fill(filler)),
  );
}

/** Shapes with one name and one weight, as a face and its teeth have, become one. */
function joinShapes(pieces: Piece[], bases: number[]): BlendShape[] {
  const groups = new Map<string, { shape: BlendShape; base: number }[]>();
  for (const [index, { mesh }] of pieces.entries()) {
    for (const shape of mesh.blendShapes)
      cached(groups, `${shape.weight} ${shape.name}`, () => []).push({ shape, base: bases[index] });
  }
  return [...groups.values()].map((group) => ({
    ...group[0].shape,
    load() {
      const parts = group.map(({ shape, base }) => ({ ...shape.load(), base }));
      return {
        vertices: joinArrays(
          Uint32Array,
          parts.map(({ vertices, base }) => vertices.map((vertex) => vertex + base)),
        ),
        offsets: joinArrays(
          Float32Array,
          parts.map(({ offsets }) => offsets),
        ),
      };
    },
  }));
}

/** One set of weights for all. A vertex with none follows the node that drew it. */
function joinInfluences(model: Model, pieces: Piece[]): { influences: Influences; joints: number[] } {
  const numbers = new Map(model.nodes.map((node, index) => [node, index]));
  const places = new Map<number, number>();
  const placeOf = (node: number): number => cached(places, node, () => places.size);
  const [offsets, joints, weights]: number[][] = [[0], [], []];
  for (const piece of pieces) {
    const { node, mesh } = piece;
    const own = numbers.get(node) as number;
    const from = node.skin && mesh.influences;
    for (let vertex = 0; vertex < vertexCountOf(piece); vertex++) {
      for (let entry = from?.offsets[vertex] ?? 0; from && entry < from.offsets[vertex + 1]; entry++) {
        if (!(from.weights[entry] > 0)) continue;
        const joint = node.skin?.joints[from.joints[entry]] ?? -1;
        joints.push(placeOf(joint < 0 ? own : joint));
        weights.push(from.weights[entry]);
      }
      if (joints.length === offsets.at(-1)) {
        joints.push(placeOf(own));
        weights.push(1);
      }
      offsets.push(joints.length);
    }
  }
  return {
    influences: {
      offsets: Uint32Array.from(offsets),
      joints: Uint32Array.from(joints),
      weights: Float32Array.from(weights),
    },
    joints: [...places.keys()],
  };
}

/**
 * The model with all that it draws as one mesh, which has a submesh for each of `materials` that a surface names.
 * A skeleton stays, and the mesh is bound to it as it stands.
 */
export function joinPieces(model: Model, pieces: Piece[], materials: Material[]): Model {
  let vertices = 0;
  const bases = pieces.map((piece) => {
    vertices += vertexCountOf(piece);
    return vertices - vertexCountOf(piece);
  });
  const lists = new Map<number, Uint32Array[]>();
  const drawn = pieces.flatMap(({ surfaces }, index) =>
    surfaces.map((surface) => ({ ...surface, base: bases[index] })),
  );
  // Triangles of one material are drawn as they are listed, so an eye's highlight must come after its iris.
  for (const { material, indices, base } of drawn.sort((a, b) => queueOf(a.own) - queueOf(b.own)))
    cached(lists, material, () => []).push(indices.map((vertex) => vertex + base));
  const groups = [...lists.values()].map((list) => joinArrays(Uint32Array, list));
  const mesh: Mesh = {
    name: pieces[0].mesh.name,
    positions: joinAttribute(pieces, 'positions', 3) as Float32Array,
    normals: joinAttribute(pieces, 'normals', 3),
    uv0: joinAttribute(pieces, 'uv0', 2),
    uv1: joinAttribute(pieces, 'uv1', 2),
    colors: joinAttribute(pieces, 'colors', 4, 1),
    indices: joinArrays(Uint32Array, groups),
    submeshes: submeshesOf(groups.map(({ length }) => length)),
    blendShapes: joinShapes(pieces, bases),
  };
  const node = createNode({ name: pieces[0].node.name, mesh: 0, materials: [...lists.keys()] });
  const joined = { format: 'merged', metresPerUnit: model.metresPerUnit, meshes: [mesh], materials };
  if (!pieces.some((piece) => piece.node.skin && piece.mesh.influences))
    return { ...joined, root: identityMatrix(), nodes: [node] };

  const { influences, joints } = joinInfluences(model, pieces);
  mesh.influences = influences;
  const inverseBinds = Float32Array.from(joints.flatMap((joint) => [...invertMatrix(model.nodes[joint].world)]));
  const skinned = { ...node, ...transformOf(invertMatrix(model.root)), skin: { joints, inverseBinds, trusted: false } };
  const skeleton = model.nodes.map((bone) => ({ ...bone, mesh: undefined, skin: undefined, materials: [] }));
  return { ...joined, root: model.root, nodes: [...skeleton, skinned] };
}
