import { areaNormal, dot, vectorAt } from '../common/vectors';
import { clipEars, earWork, resetEarWork } from './ear-clipping';
import { advanceWord, setWord, wordAt } from './words';

/**
 * Reads a list of point indices in which each polygon's last is complemented. For every corner of a polygon
 * with three or more, it writes the corner's place in the list, its point and its polygon. Returns their
 * number, or -1 if a point is not there.
 */
export function listCorners(
  list: usize,
  length: u32,
  pointCount: u32,
  cornerPlaces: usize,
  cornerPoints: usize,
  cornerPolygons: usize,
): i32 {
  let corners: u32 = 0;
  let polygon: u32 = 0;
  let polygonStart: u32 = 0;
  for (let place: u32 = 0; place < length; place++) {
    const entry = <i32>wordAt(list, place);
    const point = <u32>(entry ^ (entry >> 31));
    if (point >= pointCount) return -1;
    setWord(cornerPlaces, corners, place);
    setWord(cornerPoints, corners, point);
    setWord(cornerPolygons, corners++, polygon);
    if (entry >= 0 && place + 1 < length) continue;
    if (corners - polygonStart < 3) corners = polygonStart;
    polygonStart = corners;
    polygon++;
  }
  return corners;
}

function polygonEnd(cornerPolygons: usize, start: u32, cornerCount: u32): u32 {
  let end = start + 3;
  while (end < cornerCount && wordAt(cornerPolygons, end) === wordAt(cornerPolygons, start)) end++;
  return end;
}

/** A short list repeats its last entry, and an entry out of range means the first material. */
function materialOf(polygon: u32, polygonMaterials: usize, listLength: u32, materialCount: u32): u32 {
  const material = wordAt(polygonMaterials, min(polygon, listLength - 1));
  return material < materialCount ? material : 0;
}

/**
 * Adds each material's number of triangle indices to the zeroed `indexCounts`, lists the materials in order
 * of first use, and returns how many are used.
 */
export function countByMaterial(
  cornerPolygons: usize,
  cornerCount: u32,
  polygonMaterials: usize,
  listLength: u32,
  materialCount: u32,
  indexCounts: usize,
  order: usize,
): u32 {
  let used: u32 = 0;
  for (let start: u32 = 0; start < cornerCount; ) {
    const end = polygonEnd(cornerPolygons, start, cornerCount);
    const material = materialOf(wordAt(cornerPolygons, start), polygonMaterials, listLength, materialCount);
    if (advanceWord(indexCounts, material, (end - start - 2) * 3) === 0) setWord(order, used++, material);
    start = end;
  }
  return used;
}

/** Cuts along the diagonal from corner 0 unless that folds the quad over, as it does at a concave corner. */
function splitQuad(points: usize, quadPoints: usize, vertices: usize, target: usize): void {
  const first = vectorAt(points, wordAt(quadPoints, 0));
  const third = vectorAt(points, wordAt(quadPoints, 2));
  const before = areaNormal(first, vectorAt(points, wordAt(quadPoints, 1)), third);
  const after = areaNormal(first, third, vectorAt(points, wordAt(quadPoints, 3)));
  const turn: u32 = dot(before, after) < 0 ? 1 : 0;
  setWord(target, 0, wordAt(vertices, turn));
  setWord(target, 1, wordAt(vertices, turn + 1));
  setWord(target, 2, wordAt(vertices, turn + 2));
  setWord(target, 3, wordAt(vertices, turn));
  setWord(target, 4, wordAt(vertices, turn + 2));
  setWord(target, 5, wordAt(vertices, (turn + 3) & 3));
}

/**
 * Writes n - 2 triangles of `cornerVertices` for each polygon of n corners, at its material's cursor in
 * `indices`. `scratch` holds 44 bytes a corner. Returns false if concave polygons took over `maxWork` steps.
 */
export function triangulate(
  points: usize,
  cornerPoints: usize,
  cornerPolygons: usize,
  cornerVertices: usize,
  cornerCount: u32,
  polygonMaterials: usize,
  listLength: u32,
  materialCount: u32,
  cursors: usize,
  indices: usize,
  scratch: usize,
  maxWork: f64,
): bool {
  resetEarWork(<i64>maxWork);
  for (let start: u32 = 0; start < cornerCount; ) {
    const size = polygonEnd(cornerPolygons, start, cornerCount) - start;
    const material = materialOf(wordAt(cornerPolygons, start), polygonMaterials, listLength, materialCount);
    const target = indices + (advanceWord(cursors, material, (size - 2) * 3) << 2);
    const vertices = cornerVertices + (start << 2);
    if (size === 3) for (let corner: u32 = 0; corner < 3; corner++) setWord(target, corner, wordAt(vertices, corner));
    else if (size === 4) splitQuad(points, cornerPoints + (start << 2), vertices, target);
    else clipEars(points, cornerPoints + (start << 2), vertices, size, target, scratch);
    if (earWork() < 0) return false;
    start += size;
  }
  return true;
}
