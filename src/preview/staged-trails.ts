import type { ReadContext } from '../core/context.ts';
import type { Vec3 } from '../core/geometry.ts';
import { joinArrays } from '../data/model/join-arrays.ts';
import type { StagedTrails } from '../data/trail/options.ts';
import { loadTrail } from '../files/load-trail.ts';
import type { Scene, TrailLayer } from '../render/scene.ts';
import { framingPointsOf, trailLayerOf } from './trail-layer.ts';
import { aboutOption } from './world/about-option.ts';

/** As Unity mirrors the models that it imports. */
const MIRROR: Vec3 = [-1, 1, 1];

/** The scene with drawings where Unity would show them. `framed` makes the camera hold them too. */
export async function withTrails(
  scene: Scene,
  staged: NonNullable<StagedTrails>,
  framed: boolean,
  context: ReadContext,
): Promise<Scene> {
  const trails: TrailLayer[] = [...(scene.trails ?? [])];
  let { points } = scene.framing;
  for (const { file, ...options } of [staged].flat()) {
    const path = context.resolve(file);
    const { trail } = await aboutOption('trails', path, context, () => loadTrail(path, options, context));
    if (trail.lines.length === 0) continue;
    trails.push(trailLayerOf(trail, MIRROR));
    if (framed) points = joinArrays(Float32Array, [points, framingPointsOf(trail, MIRROR)]);
  }
  return { ...scene, trails, framing: { ...scene.framing, points } };
}
