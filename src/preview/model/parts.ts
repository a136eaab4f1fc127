import type { Material, Mesh } from '../../data/model/model.ts';

/** A submesh with only the vertices that it uses. */
export interface Part {
  /** The mesh's vertex for each of the part's. */
  sources: Uint32Array;
  indices: Uint32Array;
}

export function splitIntoParts(mesh: Mesh): Part[] {
  const places = new Int32Array(mesh.positions.length / 3).fill(-1);
  const order = new Uint32Array(places.length);
  return mesh.submeshes.map(({ start, count }) => {
    const indices = mesh.indices.slice(start, start + count);
    let used = 0;
    for (let at = 0; at < count; at++) {
      const vertex = indices[at];
      if (places[vertex] < 0) {
        order[used] = vertex;
        places[vertex] = used++;
      }
      indices[at] = places[vertex];
    }
    for (let at = 0; at < used; at++) places[order[at]] = -1;
    return { sources: order.slice(0, used), indices };
  });
}

/** A part without the triangles that its material hides by their UVs. They leave no vertex to widen the frame. */
export function withoutTiles(part: Part, mesh: Mesh, { hiddenTiles }: Material): Part {
  const uvs = hiddenTiles && (hiddenTiles.uvSet === 1 ? mesh.uv1 : mesh.uv0);
  if (!uvs) return part;
  const corners = part.indices.map((vertex) => part.sources[vertex]);
  const indices = corners.filter((_, at) => {
    const first = at - (at % 3);
    const [u, v] = [0, 1].map((axis) =>
      Math.floor(
        (uvs[corners[first] * 2 + axis] + uvs[corners[first + 1] * 2 + axis] + uvs[corners[first + 2] * 2 + axis]) / 3,
      ),
    );
    return !(Math.min(u, v) >= 0 && Math.max(u, v) < 4 && (hiddenTiles.tiles >> (v * 4 + u)) & 1);
  });
  return splitIntoParts({ ...mesh, indices, submeshes: [{ start: 0, count: indices.length }] })[0];
}
