import { AssetError } from '../core/errors.ts';
import type { Model } from '../model/model.ts';

/** Counting each instance. A picture of this much takes about 2 GB. */
const MOST_TRIANGLES = 30_000_000;

function allFinite(values: Float32Array | Float64Array): boolean {
  let zero = 0;
  for (let at = 0; at < values.length; at++) zero += values[at] * 0;
  return zero === 0;
}

/** Refuses what no reader can see as damage, but no output can use. */
export function checkModel({ nodes, meshes }: Model): void {
  let size = 0;
  const checked = new Set<number>();
  for (const { name, mesh, world, skin } of nodes) {
    if (mesh === undefined) continue;
    const { positions, indices } = meshes[mesh];
    size += Math.max(indices.length, positions.length) / 3;
    const isSound =
      allFinite(world) &&
      (checked.has(mesh) || allFinite(positions)) &&
      (!skin?.trusted || allFinite(skin.inverseBinds));
    if (!isSound) {
      throw new AssetError(
        'non-finite-vertices',
        `The mesh "${name}" has positions that are not numbers, so the file is damaged. Export it again.`,
      );
    }
    checked.add(mesh);
  }
  if (size > MOST_TRIANGLES) {
    throw new AssetError(
      'too-large',
      `With its instances it has over ${MOST_TRIANGLES / 1e6} million triangles or vertices. Split it.`,
    );
  }
}
