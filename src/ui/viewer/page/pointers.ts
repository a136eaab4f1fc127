import { vec2, vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../core/geometry.ts';
import type { Rig } from './rig.ts';
import type { Screen } from './screen.ts';

const ORBIT_DEGREES_A_PIXEL = 0.3;
const ZOOM_A_PIXEL = 0.0012;
/** Browsers send a trackpad's pinch as a wheel with Ctrl, whose delta is -100 ln(the fingers' spread). */
const PINCH_A_PIXEL = 0.01;
/** Pixels for each of a wheel event's units: pixels, lines and pages. */
const WHEEL_UNITS = [1, 30, 600];
const MAIN_BUTTON = 1;

/** Safari's own event for a trackpad's pinch. */
type GestureEvent = MouseEvent & { scale: number };

const pointOf = ({ clientX, clientY }: MouseEvent): Vec2 => [clientX, clientY];
const middleOf = ([first, second = first]: Vec2[]): Vec2 => vec2.lerp([], first, second, 0.5) as Vec2;

/** Moves the camera by mouse, trackpad and touch. */
export class Pointers {
  readonly #down = new Map<number, Vec2>();
  /** The point of the scene that a gesture holds, where that was last on the screen, and the camera then. */
  #grip: { at: Vec2; anchor: Vec3; orbit: Rig['orbit'] } | undefined;

  constructor(
    private readonly rig: Rig,
    private readonly screen: Screen,
  ) {
    const { canvas } = screen;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#down.set(event.pointerId, pointOf(event));
    };
    canvas.onpointermove = (event) => this.#move(event);
    for (const type of ['pointerup', 'pointercancel'] as const) {
      canvas.addEventListener(type, ({ pointerId }) => this.#down.delete(pointerId));
    }
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.ondblclick = (event) =>
      screen.inTurn(async () => {
        const { point, isSurface } = await screen.pick(pointOf(event));
        if (isSurface) rig.pivotAbout(point);
      });
    canvas.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });

    let spread = 1;
    for (const type of ['gesturestart', 'gesturechange']) {
      canvas.addEventListener(type, (event) => {
        const gesture = event as GestureEvent;
        event.preventDefault();
        // On a touch screen the pointers tell the same.
        if (type === 'gesturechange' && this.#down.size === 0) this.#pull(pointOf(gesture), spread / gesture.scale);
        spread = gesture.scale;
      });
    }
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * WHEEL_UNITS[event.deltaMode];
    this.#pull(pointOf(event), Math.exp(pixels * (event.ctrlKey ? PINCH_A_PIXEL : ZOOM_A_PIXEL)));
  }

  #move(event: PointerEvent): void {
    if (!this.#down.has(event.pointerId)) return;
    const before = [...this.#down.values()];
    const after = [...this.#down.set(event.pointerId, pointOf(event)).values()];
    if (after.length > 1) {
      const [wide, wider] = [before, after].map(([first, second]) => Math.max(1, vec2.distance(first, second)));
      this.#pull(middleOf(before), wide / wider, middleOf(after));
    } else if (event.buttons === MAIN_BUTTON) {
      // A head turns by as much as the pointer crosses of the view.
      const rate = this.rig.turnsHead ? this.rig.orbit.fieldOfView / innerHeight : ORBIT_DEGREES_A_PIXEL;
      const [rightward, downward] = vec2.scale([], vec2.subtract([], after[0], before[0]), rate);
      this.screen.inTurn(() => this.rig.turn(rightward, downward));
    } else {
      this.#pull(before[0], 1, after[0]);
    }
  }

  /** Zooms about what is under `from`, and brings that to `to`. */
  #pull(from: Vec2, factor: number, to = from): void {
    const { rig, screen } = this;
    screen.inTurn(async () => {
      const grip = this.#grip;
      const holds = grip?.orbit === rig.orbit && vec2.distance(grip.at, from) < 1;
      const anchor = holds ? grip.anchor : (await screen.pick(from)).point;
      rig.zoom(anchor, factor);
      rig.shift(vec3.subtract([], anchor, screen.beside(anchor, to)) as Vec3);
      this.#grip = { at: to, anchor, orbit: rig.orbit };
    });
  }
}
