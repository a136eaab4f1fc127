import { vec3 } from 'gl-matrix';
import type { Material } from '../../data/model/model.ts';
import type { MaterialRun, MergedGeometry } from './merge.ts';

const DARK = 0.1;
/** The part of a shell's volume that must be enclosed inside out. */
const INSIDE_OUT = 0.1;
const OUTLINE_NAME = /outline|edge|アウトライン|輪郭/i;

const mayBeOutline = ({ name, texture, color, cullsBack }: Material): boolean =>
  cullsBack === undefined && (OUTLINE_NAME.test(name) || (!texture && Math.max(color[0], color[1], color[2]) < DARK));

/** From -1, where every face looks toward the run's middle, to 1, where every face looks away. */
function outwardness({ positions, indices }: MergedGeometry, { firstIndex, indexCount }: MaterialRun): number {
  const middle = vec3.create();
  const corners = [vec3.create(), vec3.create(), vec3.create()];
  const cornerAt = (at: number, into: vec3): vec3 =>
    vec3.set(into, positions[indices[at] * 3], positions[indices[at] * 3 + 1], positions[indices[at] * 3 + 2]);
  for (let at = firstIndex; at < firstIndex + indexCount; at += 3) {
    vec3.scaleAndAdd(middle, middle, cornerAt(at, corners[0]), 3 / indexCount);
  }
  let [signed, total] = [0, 0];
  for (let at = firstIndex; at < firstIndex + indexCount; at += 3) {
    for (let corner = 0; corner < 3; corner++)
      vec3.subtract(corners[corner], cornerAt(at + corner, corners[corner]), middle);
    const volume = vec3.dot(corners[0], vec3.cross(corners[1], corners[1], corners[2]));
    signed += volume;
    total += Math.abs(volume);
  }
  return signed / total;
}

/**
 * Toon models often carry their outline as a dark, inside-out shell. Drawn from both sides it would hide the
 * whole model, so it hides its back faces even where its format cannot say so.
 */
export function withOutlinesCulled(geometry: MergedGeometry): MergedGeometry {
  const { runs } = geometry;
  const shells = new Set(runs.filter((run) => mayBeOutline(run.material) && outwardness(geometry, run) < -INSIDE_OUT));
  // Where the rest is inside out too, the winding means nothing.
  const [body] = runs.filter((run) => !shells.has(run)).sort((a, b) => b.indexCount - a.indexCount);
  if (shells.size === 0 || !body || !(outwardness(geometry, body) > 0)) return geometry;
  const culled = (run: MaterialRun): MaterialRun => ({ ...run, material: { ...run.material, cullsBack: true } });
  return { ...geometry, runs: runs.map((run) => (shells.has(run) ? culled(run) : run)) };
}
