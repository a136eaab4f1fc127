import type { Vec3 } from '../../core/geometry.ts';
import type { Stats } from '../../core/stats.ts';
import { unionOf } from '../../unity/project/survey.ts';
import type { World } from '../../unity/project/world.ts';

export { loadWorld as load } from '../../unity/project/load-world.ts';

const inUnity = ([x, y, z]: Vec3): Vec3 => [0 - x, y, z];

export async function describe({ model, pieces, spawn, unresolved }: World): Promise<Stats> {
  const drawn = model.nodes.flatMap(({ mesh, hidden }) => (mesh === undefined || hidden ? [] : [model.meshes[mesh]]));
  const { min, max } = unionOf(pieces);
  return {
    kind: 'world',
    format: model.format,
    bounds:
      pieces.length > 0 ? { min: inUnity([max[0], min[1], min[2]]), max: inUnity([min[0], max[1], max[2]]) } : null,
    triangles: drawn.reduce((sum, { indices }) => sum + indices.length / 3, 0),
    meshes: drawn.length,
    unresolved,
    spawn: spawn && inUnity(spawn.position),
  };
}
