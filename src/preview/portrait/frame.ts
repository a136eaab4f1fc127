import { glMatrix, vec3 } from 'gl-matrix';
import { fleshOf } from '../../avatar/posing/flesh.ts';
import { positionOf } from '../../avatar/skeleton.ts';
import type { ModelSource } from '../../avatar/source.ts';
import { clamp } from '../../core/numbers.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import { type CameraOptions, fitCamera } from '../../render/camera.ts';
import type { Framing, Scene } from '../../render/scene.ts';
import type { Framer } from '../model/scene.ts';
import { findHead, type Head, hasTrunk } from './head.ts';

const FRONT = 90;
/** Of the head's height: the room above it, and how much is shown below the chin at least. */
const HEADROOM = 0.06;
const BELOW_CHIN = { head: 0.22, bust: 0.5, body: Infinity };
/** Of the way from the shoulders to the hips: how far down the picture reaches at least. */
const TOWARD_HIPS = { head: 0, bust: 0.62, body: 1 };
/** A back that leans more than this many degrees is an animal's, or lies down. */
const MOST_LEAN = 55;
/** Degrees from the front that a creature is seen from: more for one that is long, so that its body shows. */
const TURN = { least: 20, most: 55 };
const WHOLE_PITCH = 8;
const WHOLE_MARGIN = 1.04;

function wholeView(points: Float32Array): Framing {
  const { min, max } = boundsOf([points]);
  const length = glMatrix.toDegree(Math.atan2(max[2] - min[2], max[0] - min[0])) - 10;
  return {
    points,
    yaw: FRONT - clamp(length || 0, TURN.least, TURN.most),
    pitch: WHOLE_PITCH,
    zoomOut: WHOLE_MARGIN,
  };
}

/** The head with room above it, and a point as far down as the picture is to reach. */
function cropped({ points, bounds: { min, max } }: Head, bottom: number): Float32Array {
  const [x, , z] = vec3.lerp([], min, max, 0.5);
  return joinArrays(Float32Array, [points, Float32Array.of(x, max[1] + (max[1] - min[1]) * HEADROOM, z, x, bottom, z)]);
}

/** A humanoid from the front, with the camera level with its face. Any other model shows all that is `drawn`. */
export function framePortrait(
  { model, figure: { humanoid: map } }: ModelSource,
  drawn: Float32Array,
  frame: 'head' | 'bust' | 'body',
  camera: CameraOptions,
): Framing {
  const flesh = map ? fleshOf(model) : [];
  const head = map && findHead(model, map, flesh);
  if (!map || !head) return wholeView(drawn);
  const [hips, neck, shoulder] = [map.hips, map.head, map.leftUpperArm ?? map.head].map((node) =>
    positionOf(model.nodes[node ?? 0]),
  );
  const lean = glMatrix.toDegree(vec3.angle(vec3.subtract([], neck, hips), [0, 1, 0]));
  if (lean > MOST_LEAN && vec3.distance(neck, hips) > 0 && frame !== 'head') return wholeView(drawn);

  const { min, max } = head.bounds;
  const floor = boundsOf([drawn]).min[1];
  const ends = [
    min[1] - (max[1] - min[1]) * BELOW_CHIN[frame],
    shoulder[1] + (hips[1] - shoulder[1]) * TOWARD_HIPS[frame],
    // A head that is wider than the picture leaves height to spare, which is better spent below it than above.
    max[1] - (((max[0] - min[0]) * camera.height) / camera.width) * (1 - HEADROOM),
  ];
  const bottom = hasTrunk(model, map, flesh) ? Math.min(...ends) : floor;
  const isWhole = bottom <= floor;
  const framing = {
    points: isWhole ? drawn : cropped(head, bottom),
    yaw: FRONT,
    pitch: 0,
    zoomOut: isWhole ? WHOLE_MARGIN : 1,
  };
  const { target, distance } = fitCamera(framing, camera);
  return { ...framing, pitch: glMatrix.toDegree(Math.atan2(head.face - target[1], distance)) };
}

/** The same view of an avatar that has been stood in a world. What stands between it and the camera is cut away. */
export function onStage(frame: Framer, scene: Scene): Framing {
  const avatar = scene.meshes?.findLast((mesh) => mesh.transform);
  if (!avatar?.transform) return scene.framing;
  const { transform, positions } = avatar;
  const { frontYaw = FRONT } = scene.framing;
  const framing = frame(positions);
  const points = framing.points.slice();
  for (let at = 0; at < points.length; at += 3) {
    const point = points.subarray(at, at + 3);
    vec3.transformMat4(point, point, transform);
  }
  return { ...framing, points, frontYaw, yaw: (framing.yaw ?? FRONT) - FRONT + frontYaw, cutaway: true };
}
