import { axesOf, moved } from '../../../render/camera.ts';
import type { Orbit } from '../../../render/scene.ts';

const DEGREES_A_PIXEL = 0.3;
const ZOOM_A_PIXEL = 0.0012;
/** Pixels for each of a wheel event's units: pixels, lines and pages. */
const WHEEL_UNITS = [1, 30, 600];
const MOST_ZOOM = 1000;
/** In distances from the eye to its target, so that it suits a ring and a town alike. */
const WALK_A_SECOND = 0.6;
const TAP_SECONDS = 0.05;
const LONGEST_STRIDE_SECONDS = 0.25;

/** By the key's place, so that other layouts keep the shape. */
const STEPS: Record<string, [right: number, up: number, forward: number]> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  Space: [0, 1, 0],
  ShiftLeft: [0, -1, 0],
  ShiftRight: [0, -1, 0],
};

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

/** The camera, as the pointer and the keys move it. */
export class Controls {
  orbit: Orbit;
  /** Each key that is down, and the time up to which it has been walked. */
  readonly #held = new Map<string, number>();

  constructor(
    private readonly home: Orbit,
    canvas: HTMLCanvasElement,
    private readonly onChange: () => void,
  ) {
    this.orbit = home;
    canvas.addEventListener('pointerdown', (down) => this.#drag(canvas, down));
    canvas.addEventListener('wheel', (event) => this.#zoom(event), { passive: false });
    addEventListener('keydown', (event) => this.#press(event));
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** Moves by the keys that are down. Called once a frame. */
  walk(): void {
    const now = performance.now();
    for (const [code, since] of this.#held) {
      this.#held.set(code, now);
      this.#step(code, Math.min((now - since) / 1000, LONGEST_STRIDE_SECONDS));
    }
  }

  #change(changes: Partial<Orbit>): void {
    this.orbit = { ...this.orbit, ...changes };
    this.onChange();
  }

  #drag(canvas: HTMLCanvasElement, down: PointerEvent): void {
    const { yaw, pitch } = this.orbit;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = ({ clientX, clientY }) =>
      this.#change({
        yaw: yaw + (clientX - down.clientX) * DEGREES_A_PIXEL,
        pitch: clamp(pitch + (clientY - down.clientY) * DEGREES_A_PIXEL, -90, 90),
      });
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
    };
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const { home } = this;
    const factor = Math.exp(event.deltaY * WHEEL_UNITS[event.deltaMode] * ZOOM_A_PIXEL);
    const zoom = clamp((this.orbit.distance * factor) / home.distance, 1 / MOST_ZOOM, MOST_ZOOM);
    this.#change({ distance: home.distance * zoom, near: home.near && home.near * zoom });
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === 'r') this.#change(this.home);
    if (!Object.hasOwn(STEPS, event.code)) return;
    event.preventDefault();
    if (this.#held.has(event.code)) return;
    this.#held.set(event.code, performance.now());
    // A tap may be over before the next frame.
    this.#step(event.code, TAP_SECONDS);
  }

  #step(code: string, seconds: number): void {
    const [rightward, upward, forward] = STEPS[code];
    const { right, up, back } = axesOf({ yaw: this.orbit.yaw, pitch: 0 });
    const stride = this.orbit.distance * WALK_A_SECOND * seconds;
    const level = moved(moved(this.orbit.target, right, rightward * stride), back, -forward * stride);
    this.#change({ target: moved(level, up, upward * stride) });
  }
}
