import { vec2 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import { roundTo } from './numbers.ts';
import { middleOf, widthOf } from './placing.ts';
import type { Screen } from './screen.ts';
import type { Piece, Workbench } from './workbench.ts';

/** How far the handles that move the subject are from its middle, in its widths. */
const ARM = 0.12;
/** An axis that points at the eye would otherwise race away. In pixels for the subject's width. */
const LEAST_PIXELS = 40;

interface Handle {
  element: HTMLElement;
  drags: 'translate' | 'min' | 'max';
  axis: number;
}

/** The spots on the canvas by which the subject and the faces of its crop box are dragged, each along its axis. */
export class Handles {
  readonly #handles = [...document.querySelectorAll<HTMLElement>('#handles i')].map(
    (element) => ({ element, drags: element.dataset.drags, axis: Number(element.dataset.axis) }) as Handle,
  );

  constructor(
    private readonly piece: Piece,
    private readonly workbench: Workbench,
    private readonly screen: Screen,
  ) {
    for (const handle of this.#handles) handle.element.onpointerdown = (down) => this.#drag(handle, down);
  }

  /** Puts each where the camera now sees it. */
  refresh(): void {
    const { box } = this.workbench;
    for (const handle of this.#handles) {
      const spot = this.#spotOf(handle, box);
      const point = spot && this.screen.project(spot);
      handle.element.hidden = !point;
      if (point) Object.assign(handle.element.style, { left: `${point[0]}px`, top: `${point[1]}px` });
    }
  }

  #spotOf({ drags, axis }: Handle, box: Bounds | undefined): Vec3 | undefined {
    if (drags !== 'translate') return box && (middleOf(box).with(axis, box[drags][axis]) as Vec3);
    const bounds = this.piece.bounds();
    const middle = middleOf(bounds);
    return middle.with(axis, middle[axis] + ARM * widthOf(bounds)) as Vec3;
  }

  #drag(handle: Handle, down: PointerEvent): void {
    const { element, drags, axis } = handle;
    const { box } = this.workbench;
    const spot = this.#spotOf(handle, box) as Vec3;
    const size = widthOf(this.piece.bounds());
    const [from, to] = [spot, spot.with(axis, spot[axis] + size / 100) as Vec3].map((point) =>
      this.screen.project(point),
    );
    if (!from || !to) return;
    const perWidth = vec2.scale([], vec2.subtract([], to, from), 100);
    const start = drags === 'translate' ? this.piece.placement().translate[axis] : spot[axis];
    element.setPointerCapture(down.pointerId);
    element.onpointermove = ({ clientX, clientY }) => {
      const along = vec2.dot([clientX - down.clientX, clientY - down.clientY], perWidth);
      const widths = along / Math.max(vec2.squaredLength(perWidth), LEAST_PIXELS ** 2);
      this.workbench.set(drags, axis, roundTo(start + widths * size, size));
    };
    element.onlostpointercapture = () => {
      element.onpointermove = null;
    };
  }
}
