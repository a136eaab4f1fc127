import { glMatrix } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { gazeAt } from '../../data/trail/facing.ts';
import type { TrailSource } from '../../files/load-trail.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { framingPointsOf, trailLayerOf } from '../../preview/trail-layer.ts';
import type { Scene } from '../../render/scene.ts';

/** A drawing's front is what Unity's camera sees unturned: x runs to the right and z away. */
const MIRROR: Vec3 = [1, 1, -1];

export async function buildScene({ trail }: TrailSource, _: PictureOptions, context: ReadContext): Promise<Scene> {
  if (trail.lines.length === 0) throw new AssetError('nothing-drawn', 'It has no points to draw. Export it again.');
  return context.stage('pack', () => {
    const [x, y, z] = gazeAt(trail).map((value, axis) => -value * MIRROR[axis]);
    const yaw = glMatrix.toDegree(Math.atan2(z, x));
    const pitch = glMatrix.toDegree(Math.atan2(y, Math.hypot(x, z)));
    return { trails: [trailLayerOf(trail, MIRROR)], framing: { points: framingPointsOf(trail, MIRROR), yaw, pitch } };
  });
}
