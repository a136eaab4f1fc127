import type { Vec3 } from '../../../core/geometry.ts';
import type { Rig, Stance } from './rig.ts';

const TAP_SECONDS = 0.05;
const LONGEST_STRIDE_SECONDS = 0.25;
/** Shift may be the start of a chord, such as Shift+Tab, so it waits this long before it sinks. */
const CHORD_MILLISECONDS = 250;

/** Right, up and forward, by the key's place, so that other layouts keep the shape. */
const STEPS = new Map<string, Vec3>([
  ['KeyW', [0, 0, 1]],
  ['KeyS', [0, 0, -1]],
  ['KeyA', [-1, 0, 0]],
  ['KeyD', [1, 0, 0]],
  ['Space', [0, 1, 0]],
  ['ShiftLeft', [0, -1, 0]],
  ['ShiftRight', [0, -1, 0]],
]);

const isShift = (code: string): boolean => code.startsWith('Shift');

/** Walks the camera by the keyboard. */
export class Keys {
  /** Each key that is down, and the time up to which it has been walked. */
  readonly #held = new Map<string, number>();
  /** Where the camera was when Shift went down, for as long as no other key has joined it. */
  #beforeShift: Stance | undefined;

  constructor(
    private readonly rig: Rig,
    private readonly wantFrame: () => void,
  ) {
    addEventListener('keydown', (event) => this.#press(event));
    addEventListener('keyup', ({ code }) => this.#release(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** Moves by the keys that are down. Called once a frame. */
  walk(): void {
    const now = performance.now();
    for (const [code, since] of this.#held) {
      this.wantFrame();
      if (since > now) continue;
      this.#held.set(code, now);
      this.#step(code, Math.min((now - since) / 1000, LONGEST_STRIDE_SECONDS));
    }
  }

  #press(event: KeyboardEvent): void {
    const { code, key, repeat, target } = event;
    const isStep = STEPS.has(code) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!isStep) this.#cancelShift();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
    if (code === 'KeyR' || (key.toLowerCase() === 'r' && !isStep)) this.rig.reset();
    // Space presses a button that was reached by the keyboard.
    if (!isStep || (code === 'Space' && target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    if (repeat || this.#held.has(code)) return;
    const waits = isShift(code);
    this.#beforeShift = waits && this.#held.size === 0 ? { ...this.rig } : undefined;
    this.#held.set(code, performance.now() + (waits ? CHORD_MILLISECONDS : 0));
    // A tap may be over before the next frame.
    if (waits) this.wantFrame();
    else this.#step(code, TAP_SECONDS);
  }

  #release(code: string): void {
    if (this.#held.delete(code) && isShift(code)) this.#step(code, TAP_SECONDS);
  }

  #cancelShift(): void {
    const wasHeld = [...this.#held.keys()].filter(isShift).filter((code) => this.#held.delete(code));
    if (wasHeld.length > 0 && this.#beforeShift) this.rig.take(this.#beforeShift);
  }

  #step(code: string, seconds: number): void {
    this.rig.walk(STEPS.get(code) as Vec3, seconds);
  }
}
