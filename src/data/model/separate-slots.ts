import { compactLists } from '../../kernels/mesh-codecs.ts';
import { joinArrays } from './join-arrays.ts';
import type { Mesh } from './model.ts';
import { selectVertices } from './select-vertices.ts';
import { indexListsOf, submeshesOf } from './submeshes.ts';

export interface SeparateMesh {
  mesh: Mesh;
  /** Where each submesh's vertices end. */
  vertexEnds: number[];
  /** The vertex of the original that each one is a copy of. */
  sources: Uint32Array;
}

/** `mesh` with a run of vertices for each submesh, or each of `lists`, and none that is unused. */
export function separateSlots(mesh: Mesh, lists = indexListsOf(mesh.indices, mesh.submeshes)): SeparateMesh {
  const lengths = lists.map(({ length }) => length);
  const { indices, sources, vertexEnds } = compactLists(
    joinArrays(Uint32Array, lists),
    lengths,
    mesh.positions.length / 3,
  );
  return { mesh: { ...selectVertices(mesh, sources), indices, submeshes: submeshesOf(lengths) }, vertexEnds, sources };
}
