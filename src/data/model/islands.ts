/** For each vertex, the one vertex that stands for all that triangles connect it to. */
export function islandsOf(indices: Uint32Array, vertexCount: number): Uint32Array {
  const leaders = new Uint32Array(vertexCount).map((_, vertex) => vertex);
  function leaderOf(start: number): number {
    let vertex = start;
    while (leaders[vertex] !== vertex) {
      leaders[vertex] = leaders[leaders[vertex]];
      vertex = leaders[vertex];
    }
    return vertex;
  }
  for (let at = 0; at < indices.length; at += 3) {
    const first = leaderOf(indices[at]);
    leaders[leaderOf(indices[at + 1])] = first;
    leaders[leaderOf(indices[at + 2])] = first;
  }
  return leaders.map((_, vertex) => leaderOf(vertex));
}
