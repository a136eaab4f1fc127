import { quantileOf, SPOT } from '../../capture/subject/spots.ts';
import type { Standpoint } from '../../capture/subject/standpoints.ts';
import { subjectOf } from '../../capture/subject/subject.ts';
import type { OutputContext } from '../../core/context.ts';
import { clamp } from '../../core/numbers.ts';
import { turnVector } from '../../data/splat/harmonic-turns.ts';
import { HALF_TURN_ABOUT_X } from '../../data/splat/placement.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { nothingKept } from '../../formats/splat-rows/records.ts';
import { axesOf, moved } from '../../render/camera.ts';
import type { Framing } from '../../render/scene.ts';

const ROOM_FIELD_OF_VIEW = 70;
/** A splat shows out to this many standard deviations. */
const RADIUS = 2.5;
/** The share of a scene's dense middle that is left out at each end of each axis. */
const TRIM = 0.005;

/** Six points around each spot, in the scene's axes. A few huge ones must not push the camera away. */
function outline(spots: Float32Array, trim: number): Float32Array {
  const largest = quantileOf(spots, SPOT.size, 0.9);
  const [least, most] = [trim, 1 - trim].map((share) =>
    [0, 1, 2].map((axis) => (trim > 0 ? quantileOf(spots, axis, share) : (share - 0.5) * Infinity)),
  );
  const points = new Float32Array((spots.length / SPOT.floats) * 18);
  for (let at = 0, to = 0; at < spots.length; at += SPOT.floats) {
    const radius = RADIUS * Math.min(spots[at + SPOT.size], largest);
    for (let side = 0; side < 6; side++) {
      for (let axis = 0; axis < 3; axis++) {
        const step = axis === side >> 1 ? (side & 1 ? radius : -radius) : 0;
        points[to++] = (clamp(spots[at + axis], least[axis], most[axis]) + step) * (axis ? -1 : 1);
      }
    }
  }
  return points;
}

function fromWithin({ eye, forward, pivot: distance }: Standpoint): Omit<Framing, 'points'> {
  const [x, y, z] = turnVector(HALF_TURN_ABOUT_X, forward);
  const angles = { yaw: (Math.atan2(-z, -x) * 180) / Math.PI, pitch: (Math.asin(-y) * 180) / Math.PI };
  const target = moved(turnVector(HALF_TURN_ABOUT_X, eye), axesOf(angles).back, -distance);
  return { ...angles, orbit: { target, distance, fieldOfView: ROOM_FIELD_OF_VIEW } };
}

/** Frames an object whole, a scene's dense middle with what stands in front cut away, and a room from within. */
export async function frameCapture(capture: SplatSource, context: OutputContext): Promise<Framing> {
  const subject = await subjectOf(capture, context);
  if (!subject) throw nothingKept();
  const { kind, spots, views } = subject;
  context.addStats({ framing: kind });
  const points = outline(spots.values, kind === 'object' ? 0 : TRIM);
  // A sample misses the outermost splats, hence the little extra room.
  return {
    points,
    ...(kind === 'room' ? fromWithin(views[0]) : { zoomOut: 1.04, pitch: 20, cutaway: kind === 'scene' }),
  };
}
