import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { applyBlendShapes } from '../../data/model/bake.ts';
import { islandsOf } from '../../data/model/islands.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { Mesh, Model } from '../../data/model/model.ts';
import { createNode } from '../../data/model/nodes.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { separateSlots } from '../../data/model/separate-slots.ts';
import { indexListsOf } from '../../data/model/submeshes.ts';
import { withColorCells } from '../../export/color-cells.ts';
import { joinPieces } from '../../export/merge/join.ts';
import { NO_MATERIAL, piecesOf } from '../../export/merge/pieces.ts';

/** The triangles of the surfaces that have an edge with only one face. Nothing else can be seen from behind. */
function openTriangles({ positions, indices }: Mesh): Uint32Array {
  const points = new Map<string, number>();
  const pointOf = new Uint32Array(positions.length / 3).map((_, vertex) =>
    cached(points, positions.subarray(vertex * 3, vertex * 3 + 3).join(), () => vertex),
  );
  const corners = indices.map((vertex) => pointOf[vertex]);
  const edge = (from: number, to: number): number => corners[from] * pointOf.length + corners[to];
  const next = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
  const edges = new Set(Array.from(corners, (_, corner) => edge(corner, next(corner))));
  const islands = islandsOf(corners, pointOf.length);
  const open = new Set<number>();
  for (const [corner, point] of corners.entries()) if (!edges.has(edge(next(corner), corner))) open.add(islands[point]);
  return indices.filter((_, corner) => open.has(islands[corners[corner]]));
}

/** The loader's shaders always hide back faces, so a two-sided material's are written out. */
function withBackFaces(mesh: Mesh): Mesh {
  const back = separateSlots(mesh, [openTriangles(mesh).reverse()]).mesh;
  const both = (front?: Float32Array, behind?: Float32Array): Float32Array | undefined =>
    front && behind && joinArrays(Float32Array, [front, behind]);
  const indices = joinArrays(Uint32Array, [
    mesh.indices,
    back.indices.map((vertex) => vertex + mesh.positions.length / 3),
  ]);
  return {
    ...mesh,
    positions: joinArrays(Float32Array, [mesh.positions, back.positions]),
    normals: both(
      mesh.normals,
      back.normals?.map((value) => -value),
    ),
    uv0: both(mesh.uv0, back.uv0),
    indices,
    submeshes: [{ start: 0, count: indices.length }],
  };
}

/** The model as it stands, as one still mesh. The loader has no bones or shapes. */
function stillModel(model: Model): Model {
  const pieces = piecesOf(model).map(({ node, mesh, surfaces }) => {
    const still = { ...applyBlendShapes(mesh), uv0: mesh.uv0, uv1: undefined, influences: undefined };
    return { node, surfaces, mesh: still };
  });
  if (!pieces.some(({ surfaces }) => surfaces.length > 0)) throw nothingDrawn();
  return joinPieces(model, pieces, model.materials);
}

/**
 * A still mesh for each material that the model draws, in that order. The loader makes nodes slowly, and copies
 * all of a mesh's vertices for each primitive.
 */
export async function flattenForLoader(model: Model, side: number, context: ReadContext): Promise<Model> {
  const still = await withColorCells(
    context.stage('transform', () => stillModel(model)),
    side,
    context,
  );
  const [joined] = still.meshes;
  const materials = still.nodes[0].materials.map((index) => still.materials[index] ?? NO_MATERIAL);
  const meshes = indexListsOf(joined.indices, joined.submeshes).map((list, slot) => {
    const mesh = { ...separateSlots(joined, [list]).mesh, name: materials[slot].name };
    return materials[slot].cullsBack === false ? context.stage('transform', () => withBackFaces(mesh)) : mesh;
  });
  const nodes = meshes.map(({ name }, index) => createNode({ name, mesh: index, materials: [index] }));
  return { ...still, nodes, meshes, materials };
}
