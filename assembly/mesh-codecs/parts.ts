const UNASSIGNED: u32 = 0xffffffff;

/**
 * Lists the triangles around each vertex: those of vertex v end up in `neighbours`, from `starts[v]` up to
 * `starts[v + 1]`. `starts` begins as `vertices + 2` zeros.
 */
export function listNeighbours(indices: usize, count: u32, vertices: u32, starts: usize, neighbours: usize): void {
  for (let corner: u32 = 0; corner < count; corner++) {
    const entry = starts + (load<u32>(indices + corner * 4) + 2) * 4;
    store<u32>(entry, load<u32>(entry) + 1);
  }
  for (let vertex: u32 = 0; vertex < vertices; vertex++) {
    const entry = starts + (vertex + 2) * 4;
    store<u32>(entry, load<u32>(entry) + load<u32>(entry - 4));
  }
  for (let corner: u32 = 0; corner < count; corner++) {
    const entry = starts + (load<u32>(indices + corner * 4) + 1) * 4;
    const slot = load<u32>(entry);
    store<u32>(neighbours + slot * 4, corner / 3);
    store<u32>(entry, slot + 1);
  }
}

/** The part being filled. Its vertices are `members`, and `stamps` holds `partNumber + 1` for each of them. */
let partNumber: u32 = 0;
let memberCount: u32 = 0;

/** Adds a triangle's vertices to the part, unless there is no room for them. */
function admit(triangle: usize, stamps: usize, members: usize, maxVertices: u32): bool {
  let count = memberCount;
  for (let corner: usize = 0; corner < 3; corner++) {
    const vertex = load<u32>(triangle + corner * 4);
    if (load<u32>(stamps + vertex * 4) === partNumber + 1) continue;
    store<u32>(stamps + vertex * 4, partNumber + 1);
    store<u32>(members + count++ * 4, vertex);
  }
  if (count <= maxVertices) {
    memberCount = count;
    return true;
  }
  while (count > memberCount) store<u32>(stamps + load<u32>(members + --count * 4) * 4, 0);
  return false;
}

/**
 * Gives each triangle a part, in `parts`, and returns the number of parts. Triangles are taken in order.
 * With the lists of `listNeighbours` (else `starts` is 0), a part first spreads over the surface that it
 * touches, so that few vertices are repeated whatever the order. `stamps` starts as a zero for each vertex,
 * and `members` has room for `maxVertices + 3`.
 */
export function assignParts(
  indices: usize,
  triangles: u32,
  maxVertices: u32,
  maxTriangles: u32,
  starts: usize,
  neighbours: usize,
  stamps: usize,
  members: usize,
  parts: usize,
): u32 {
  memory.fill(parts, 255, triangles * 4);
  partNumber = memberCount = 0;
  let taken: u32 = 0;
  let visited: u32 = 0;
  for (let seed: u32 = 0; seed < triangles; seed++) {
    if (load<u32>(parts + seed * 4) !== UNASSIGNED) continue;
    while (taken === maxTriangles || !admit(indices + seed * 12, stamps, members, maxVertices)) {
      partNumber++;
      memberCount = taken = visited = 0;
    }
    store<u32>(parts + seed * 4, partNumber);
    taken++;
    for (; starts && visited < memberCount; visited++) {
      const range = starts + load<u32>(members + visited * 4) * 4;
      for (let slot = load<u32>(range); slot < load<u32>(range, 4) && taken < maxTriangles; slot++) {
        const triangle = load<u32>(neighbours + slot * 4);
        if (load<u32>(parts + triangle * 4) !== UNASSIGNED) continue;
        if (!admit(indices + triangle * 12, stamps, members, maxVertices)) continue;
        store<u32>(parts + triangle * 4, partNumber);
        taken++;
      }
    }
  }
  return partNumber + 1;
}
