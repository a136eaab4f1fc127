import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../core/geometry.ts';
import { clamp } from '../../../core/numbers.ts';
import { axesOf, eyeOf, moved, orbitFrom } from '../../../render/camera.ts';
import type { Orbit } from '../../../render/scene.ts';

/** Straight up or down, an eye and a target would no longer tell the yaw. */
const STEEPEST = 89.5;
const MOST_ZOOM = 1000;
/** In distances from the eye to its target, so that it suits a ring and a town alike. */
const WALK_A_SECOND = 0.6;
/** A nearer plane than this part of the distance is no cutaway. */
const LEAST_CUT = 0.002;

export interface Stance {
  /** Its `near` is set only while it cuts something away. */
  orbit: Orbit;
  /** Dragging turns the head, and does not go around the target. */
  turnsHead: boolean;
}

/** The camera, and the ways in which it moves. */
export class Rig implements Stance {
  orbit: Orbit;
  turnsHead: boolean;
  readonly #pace: number;

  /** `width` is the subject's. In a place the target may be very near the eye, so that sets the pace. */
  constructor(
    private readonly home: () => Orbit,
    private readonly isPlace: boolean,
    width: number,
    private readonly onChange: () => void,
  ) {
    this.orbit = this.#settled(home());
    this.turnsHead = isPlace;
    this.#pace = Math.max(WALK_A_SECOND, isPlace ? width / 12 / this.orbit.distance : 0);
  }

  take({ orbit, turnsHead }: Stance): void {
    this.orbit = this.#settled(orbit);
    this.turnsHead = turnsHead;
    this.onChange();
  }

  reset(): void {
    this.take({ orbit: this.home(), turnsHead: this.isPlace });
  }

  /** Either way, the scene follows the pointer. */
  turn(rightward: number, downward: number): void {
    const { orbit, turnsHead } = this;
    const sign = turnsHead ? -1 : 1;
    // Going around a pivot in a place must not take the eye under the floor.
    const lowest = this.isPlace && !turnsHead ? Math.min(0, orbit.pitch) : -STEEPEST;
    const angles = { yaw: orbit.yaw + sign * rightward, pitch: clamp(orbit.pitch + sign * downward, lowest, STEEPEST) };
    const target = turnsHead ? moved(eyeOf(orbit), axesOf(angles).back, -orbit.distance) : orbit.target;
    this.take({ orbit: { ...orbit, ...angles, target }, turnsHead });
  }

  shift(step: Vec3): void {
    this.#travel({ ...this.orbit, target: moved(this.orbit.target, step, 1) });
  }

  /** `anchor` stays where it is in the picture. */
  zoom(anchor: Vec3, wanted: number): void {
    const { orbit } = this;
    const usual = this.home().distance;
    const distance = clamp(orbit.distance * wanted, usual / MOST_ZOOM, usual * MOST_ZOOM);
    const target = vec3.lerp([], anchor, orbit.target, distance / orbit.distance) as Vec3;
    this.#travel({ ...orbit, target, distance });
  }

  pivotAbout(point: Vec3): void {
    const aimed = orbitFrom(eyeOf(this.orbit), point, this.orbit.fieldOfView);
    const near = this.orbit.near && Math.min(this.orbit.near, aimed.distance / 2);
    this.take({ orbit: { ...aimed, near }, turnsHead: false });
  }

  /** Level, however the camera is tilted. */
  walk([rightward, upward, forward]: Vec3, seconds: number): void {
    const { right, up, back } = axesOf({ yaw: this.orbit.yaw, pitch: 0 });
    const step = moved(moved(moved([0, 0, 0], right, rightward), up, upward), back, -forward);
    this.turnsHead = this.isPlace;
    this.shift(moved([0, 0, 0], step, this.orbit.distance * this.#pace * seconds));
  }

  /** A cutaway's plane stays where it is in the scene, so nothing that shows is sliced by going nearer. */
  #travel(next: Orbit): void {
    const retreat = vec3.dot(vec3.subtract([], eyeOf(next), eyeOf(this.orbit)), axesOf(next).back);
    this.take({ orbit: { ...next, near: next.near && next.near + retreat }, turnsHead: this.turnsHead });
  }

  #settled({ near = 0, ...orbit }: Orbit): Orbit {
    return {
      ...orbit,
      pitch: clamp(orbit.pitch, -STEEPEST, STEEPEST),
      ...(near > orbit.distance * LEAST_CUT && { near }),
    };
  }
}
