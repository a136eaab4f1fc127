import { type Size, viewProjection } from '../../render/camera.ts';
import type { Orbit } from '../../render/scene.ts';
import type { MergedGeometry } from './merge.ts';

/** Room beside the picture for outlines, which stand outside their vertices. */
const MARGIN = 1.1;

/** For each vertex, a bit for each side of the picture that it lies beyond. Null if all are within it. */
function sidesPassed(positions: Float32Array, orbit: Orbit, size: Size): Uint8Array | null {
  const toClip = Float64Array.from(viewProjection(orbit, size));
  const sides = new Uint8Array(positions.length / 3);
  let any = 0;
  for (let vertex = 0; vertex < sides.length; vertex++) {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    const across = toClip[0] * x + toClip[4] * y + toClip[8] * z + toClip[12];
    const up = toClip[1] * x + toClip[5] * y + toClip[9] * z + toClip[13];
    const edge = (toClip[3] * x + toClip[7] * y + toClip[11] * z + toClip[15]) * MARGIN;
    sides[vertex] =
      Number(across > edge) | (Number(across < -edge) << 1) | (Number(up > edge) << 2) | (Number(up < -edge) << 3);
    any |= sides[vertex];
  }
  return any ? sides : null;
}

/** Only the triangles that one camera may see, so that a portrait neither draws the shoes nor reads their textures. */
export function withinView(geometry: MergedGeometry, orbit: Orbit, size: Size): MergedGeometry {
  const sides = sidesPassed(geometry.positions, orbit, size);
  if (!sides) return geometry;
  const all = geometry.indices;
  const indices = new Uint32Array(all.length);
  let kept = 0;
  const runs = geometry.runs.flatMap((run) => {
    const firstIndex = kept;
    for (let at = run.firstIndex; at < run.firstIndex + run.indexCount; at += 3) {
      if (sides[all[at]] & sides[all[at + 1]] & sides[all[at + 2]]) continue;
      indices[kept++] = all[at];
      indices[kept++] = all[at + 1];
      indices[kept++] = all[at + 2];
    }
    return kept > firstIndex ? [{ ...run, firstIndex, indexCount: kept - firstIndex }] : [];
  });
  return { ...geometry, indices: indices.subarray(0, kept), runs };
}
