import { glMatrix, vec3, vec4 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../core/geometry.ts';
import type { Color } from '../../../data/model/color.ts';
import { axesOf, eyeOf, moved, orbitFrom, type Size, slopeOf, viewProjection } from '../../../render/camera.ts';
import type { Drawable } from '../../../render/drawing.ts';
import { Renderer } from '../../../render/renderer.ts';
import type { Orbit } from '../../../render/scene.ts';
import { roundTo } from './numbers.ts';

/** What `render` takes. */
const [LONGEST_SIDE, WIDEST_FIELD] = [8192, 170];

/** In CSS pixels from the window's top left. */
/** The numbers of `render`'s flags. The page draws from these very numbers. */
export interface ExactCamera extends Size {
  eye: Vec3;
  target: Vec3;
  fov: number;
  near?: number;
}

export interface Subject {
  orbit(): Orbit;
  /** The width over the height that the camera was fitted to. */
  aspect: number;
  background: Color;
  /** What the pointer can take hold of. */
  drawable(): Drawable;
  /** Runs before each frame, and gives what is drawn with the subject. */
  onFrame(): Drawable[];
  afterFrame(camera: ExactCamera): void;
}

/** The canvas: it draws when asked, and says what is where on it. */
export class Screen {
  readonly renderer: Renderer;
  readonly #surface: GPUCanvasContext;
  #subject: Subject | undefined;
  #isStale = false;
  #isDrawing = false;
  #tasks = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly device: GPUDevice,
  ) {
    this.renderer = new Renderer(device, GPUBufferUsage.COPY_SRC);
    this.#surface = canvas.getContext('webgpu') as GPUCanvasContext;
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
    this.#surface.configure({ device, format: 'rgba8unorm', usage });
  }

  show(subject: Subject): void {
    this.#subject = subject;
    new ResizeObserver(this.redraw).observe(this.canvas);
  }

  /** Draws only while something changes, and never gets ahead of a slow GPU. */
  readonly redraw = (): void => {
    this.#isStale = true;
    if (this.#isDrawing || !this.#subject) return;
    this.#isDrawing = true;
    this.busyWith(this.#drawWhileStale(this.#subject));
  };

  /** Marks the canvas as busy until `work` settles. */
  async busyWith(work: Promise<unknown>): Promise<void> {
    this.#tasks++;
    this.canvas.ariaBusy = 'true';
    await work.finally(() => {
      this.canvas.ariaBusy = String(--this.#tasks > 0);
    });
  }

  /** Runs camera moves in the order of their events, although some wait for the GPU. */
  inTurn(move: () => unknown): void {
    this.#queue = this.#queue.then(move, move);
    this.busyWith(this.#queue);
  }

  /** What shows at a point, or else the spot there that is as far off as the target. */
  async pick(at: Vec2): Promise<{ point: Vec3; isSurface: boolean }> {
    const { orbit, size } = this.#sight();
    const pixel = at.map((place) => Math.floor((place * size.height) / this.canvas.clientHeight));
    const depth = await this.renderer.depthAt((this.#subject as Subject).drawable(), orbit, size, pixel);
    return { point: this.#unproject(orbit, at, depth ?? orbit.distance), isSurface: depth !== null };
  }

  /** The spot at a point of the screen that is as far off as `anchor`. */
  beside(anchor: Vec3, at: Vec2): Vec3 {
    const { orbit } = this.#sight();
    return this.#unproject(orbit, at, vec3.dot(vec3.subtract([], eyeOf(orbit), anchor), axesOf(orbit).back));
  }

  /** Null behind the camera. */
  project(point: Vec3): Vec2 | null {
    const { orbit, size } = this.#sight();
    const [x, y, , depth] = vec4.transformMat4([], [...point, 1], viewProjection(orbit, size));
    const { clientWidth, clientHeight } = this.canvas;
    return depth > 0 ? [((1 + x / depth) * clientWidth) / 2, ((1 - y / depth) * clientHeight) / 2] : null;
  }

  #unproject(orbit: Orbit, [x, y]: Vec2, depth: number): Vec3 {
    const { clientWidth, clientHeight } = this.canvas;
    const { right, up, back } = axesOf(orbit);
    const perPixel = (2 * slopeOf(orbit.fieldOfView) * depth) / clientHeight;
    const ahead = moved(eyeOf(orbit), back, -depth);
    return moved(moved(ahead, right, (x - clientWidth / 2) * perPixel), up, (clientHeight / 2 - y) * perPixel);
  }

  #sight(): { camera: ExactCamera; orbit: Orbit; size: Size } {
    const subject = this.#subject as Subject;
    const { clientWidth, clientHeight } = this.canvas;
    const longest = Math.min(LONGEST_SIDE, this.device.limits.maxTextureDimension2D);
    const scale = Math.min(devicePixelRatio, longest / Math.max(clientWidth, clientHeight));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(1, Math.round(side * scale)));
    const wanted = subject.orbit();
    // A window that is narrower than the PNG still shows all that the PNG does.
    const slope = slopeOf(wanted.fieldOfView) * Math.max(1, (subject.aspect * height) / width);
    const fov = roundTo(Math.min(WIDEST_FIELD, 2 * glMatrix.toDegree(Math.atan(slope))), 1);
    const round = (value: number): number => roundTo(value, wanted.distance / 10);
    const [eye, target] = [eyeOf(wanted), wanted.target].map((point) => point.map(round) as Vec3);
    const cut = wanted.near === undefined ? {} : { near: round(wanted.near) };
    const size = { width, height };
    return { camera: { ...size, eye, target, fov, ...cut }, orbit: { ...orbitFrom(eye, target, fov), ...cut }, size };
  }

  async #drawWhileStale(subject: Subject): Promise<void> {
    const { device, canvas } = this;
    while (this.#isStale) {
      await new Promise(requestAnimationFrame);
      this.#isStale = false;
      const parts = [...subject.onFrame(), subject.drawable()];
      const scene = { layers: parts.flatMap(({ layers }) => layers), clouds: parts.flatMap(({ clouds }) => clouds) };
      const { camera, orbit, size } = this.#sight();
      if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
      const area = { left: 0, top: 0, ...size };
      const frame = this.renderer.draw(scene, { orbit, size, area, background: subject.background });
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToTexture(frame, { texture: this.#surface.getCurrentTexture() }, size);
      device.queue.submit([encoder.finish()]);
      subject.afterFrame(camera);
      await device.queue.onSubmittedWorkDone();
    }
    this.#isDrawing = false;
  }
}
