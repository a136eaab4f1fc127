import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import { moved } from '../../../render/camera.ts';
import type { Placement } from '../exhibit.ts';
import { find } from './dom.ts';
import { roundTo } from './numbers.ts';
import { carrying, middleOf, widthOf, withCropAlong } from './placing.ts';

/** What the workbench edits. */
export interface Piece {
  placement(): Placement;
  /** The subject's box as it is now placed and cropped. */
  bounds(): Bounds;
  /** A point that is fixed in the subject, so that turning there and back leaves it where it was. */
  pivot(): Vec3;
  /** With `cameraFollows`, the subject stays where it is in the picture, and the grid moves. */
  place(placement: Placement, cameraFollows?: boolean): void;
}

export type VectorName = 'rotate' | 'translate' | 'min' | 'max';

const footOf = (bounds: Bounds): Vec3 => middleOf(bounds).with(1, bounds.min[1]) as Vec3;

/** The form in which a capture is flipped, turned, moved, scaled and cropped. */
export class Workbench {
  readonly #fields = [...document.querySelectorAll<HTMLInputElement>('#workbench input')];

  constructor(
    private readonly piece: Piece,
    first: Placement,
  ) {
    for (const field of this.#fields) {
      field.oninput = () => this.#read(field);
      field.onblur = () => this.refresh();
    }
    find('#workbench form').onsubmit = (event) => event.preventDefault();
    find('#flip').onclick = () => this.#flip();
    find('#stand').onclick = () => this.#carry({}, footOf(piece.bounds()), [0, 0, 0], true);
    find('#undo').onclick = () => piece.place(first, true);
  }

  /** The crop's box, if it has one. A side that it leaves open is shown just outside the subject. */
  get box(): Bounds | undefined {
    const { min, max } = this.piece.placement().crop ?? {};
    return min || max ? { ...this.#boxAround(), ...(min && { min }), ...(max && { max }) } : undefined;
  }

  /** Shows the placement in every field but the one that is being typed in. */
  refresh(): void {
    const { scale, rotate, translate } = this.piece.placement();
    const { min, max } = this.piece.bounds();
    const { box } = this;
    const values: Record<string, number[] | undefined> = {
      rotate,
      translate,
      ...box,
      scale: [scale],
      height: [roundTo(max[1] - min[1], max[1] - min[1] || 1)],
    };
    find('#crop').hidden = !box;
    for (const field of this.#fields) {
      const [name, axis = 0] = field.name.split('.');
      if (field.type === 'checkbox') field.checked = box !== undefined;
      else if (!field.matches('[type=number]:focus')) field.value = String(values[name]?.[Number(axis)] ?? '');
    }
  }

  set(name: VectorName, axis: number, value: number): void {
    const now = this.piece.placement();
    const bounds = this.piece.bounds();
    const changed = (vector: Vec3): Vec3 => vector.with(axis, value) as Vec3;
    if (name === 'rotate') {
      const { box } = this;
      const middle = box ? middleOf(box) : this.piece.pivot();
      this.piece.place(carrying(now, { ...now, rotate: changed(now.rotate) }, middle, middle, widthOf(bounds)));
    } else if (name === 'translate') {
      this.piece.place(withCropAlong(now, { ...now, translate: changed(now.translate) }, widthOf(bounds)));
    } else {
      const box = this.box as Bounds;
      const side = name === 'min' ? Math.min(value, box.max[axis]) : Math.max(value, box.min[axis]);
      this.piece.place({ ...now, crop: { ...now.crop, ...box, [name]: box[name].with(axis, side) } });
    }
  }

  #read({ name: fieldName, valueAsNumber: value, checked }: HTMLInputElement): void {
    const [name, axis] = fieldName.split('.');
    const bounds = this.piece.bounds();
    const { crop, ...uncropped } = this.piece.placement();
    if (name === 'crops') {
      this.piece.place(checked ? { ...uncropped, crop: { ...crop, ...this.#boxAround() } } : uncropped);
    } else if (axis !== undefined) {
      if (Number.isFinite(value)) this.set(name as VectorName, Number(axis), value);
    } else if (value > 0 && value < Infinity) {
      const scale = name === 'scale' ? value : (uncropped.scale * value) / (bounds.max[1] - bounds.min[1]);
      this.#carry({ scale: Number(scale.toPrecision(5)) }, footOf(bounds), footOf(bounds), name === 'height');
    }
  }

  /** The turn about z comes last, so a half turn more flips the subject however it lies. */
  #flip(): void {
    const [x, y, z] = this.piece.placement().rotate;
    const middle = middleOf(this.piece.bounds());
    this.#carry({ rotate: [x, y, roundTo(z > 0 ? z - 180 : z + 180, 1)] }, middle, middle, false);
  }

  #carry(changes: Partial<Placement>, from: Vec3, to: Vec3, cameraFollows: boolean): void {
    const now = this.piece.placement();
    const next = { ...now, ...changes };
    const size = (widthOf(this.piece.bounds()) * next.scale) / now.scale;
    this.piece.place(withCropAlong(now, carrying(now, next, from, to, size), size), cameraFollows);
  }

  #boxAround(): Bounds {
    const bounds = this.piece.bounds();
    const size = widthOf(bounds);
    const padded = (corner: Vec3, sign: number): Vec3 =>
      moved(corner, [1, 1, 1], (sign * size) / 50).map((value) => roundTo(value, size)) as Vec3;
    return { min: padded(bounds.min, -1), max: padded(bounds.max, 1) };
  }
}
