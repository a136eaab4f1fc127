import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { type BakedOrder, bakedOrderFor } from '../../data/splat/baked-order.ts';
import { coefficientCount } from '../../data/splat/source.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import { type BlendFitArena, openBlendFitKernels } from '../../kernels/blend-fit.ts';
import { inSlices } from '../../kernels/swatch.ts';
import type { View as PlainView } from '../fit/views.ts';

/** The sizes of the kernels' records, in assembly/blend-fit. */
const FOOTPRINT_BYTES = 68;
const BOX_BYTES = 8;
const QUEUE_BYTES = 12;
const SLOPE_BYTES = 40;
const MOMENT_BYTES = 64;
const TILE = 16;
const TILE_BYTES = 16 * TILE * TILE;
const LONGEST_SIDE = 1024;
const MOST_TILES = (LONGEST_SIDE / TILE) ** 2;

/** With an `aim`, it is the part round its target of a larger picture that looks there. */
export type View = PlainView & { aim?: Vec3 };

interface Drawing {
  rows: Float32Array;
  count: number;
  record: number;
}

/** Draws a capture as it was trained, and a copy of it as the shader blends it, and moves the copy toward the first. */
export class Comparison implements Disposable {
  readonly #arena: BlendFitArena;
  readonly #truth: Drawing;
  readonly #copy: Drawing;
  readonly #footprints: number;
  readonly #boxes: number;
  readonly #slopes: number;
  readonly #queue: number;
  readonly #bins: number;
  readonly #order: Uint32Array;
  readonly #ends: Uint32Array;
  readonly #lists: Uint32Array;
  readonly #camera: Float32Array;
  readonly #pass: Uint32Array;
  readonly #stepping: Uint32Array;

  constructor(truth: SplatTable, copy: SplatTable) {
    const most = Math.max(truth.count, copy.count) + 4;
    const listLength = 4 * most + 2 ** 20;
    const arena = openBlendFitKernels(
      truth.rows.byteLength +
        copy.rows.byteLength +
        most * (FOOTPRINT_BYTES + BOX_BYTES + QUEUE_BYTES + 4) +
        copy.count * (SLOPE_BYTES + MOMENT_BYTES) +
        4 * listLength +
        MOST_TILES * (TILE_BYTES + 4) +
        2 ** 19,
    );
    const bytes = (length: number): number => arena.allocate(Uint8Array, length).byteOffset;
    this.#arena = arena;
    this.#footprints = bytes(most * FOOTPRINT_BYTES);
    this.#boxes = bytes(most * BOX_BYTES);
    this.#queue = bytes(most * QUEUE_BYTES);
    this.#bins = bytes(2 ** 18);
    this.#order = arena.allocate(Uint32Array, most);
    this.#ends = arena.allocate(Uint32Array, MOST_TILES);
    this.#lists = arena.allocate(Uint32Array, listLength);
    this.#camera = arena.allocate(Float32Array, 18);
    this.#slopes = arena.zeros(Uint8Array, copy.count * SLOPE_BYTES).byteOffset;
    this.#truth = this.#adopt(truth, false);
    this.#copy = this.#adopt(copy, true);
    this.#pass = arena.adopt(
      Uint32Array.of(this.#footprints, this.#boxes, 0, bytes(MOST_TILES * TILE_BYTES), 0, 0, 0, 0),
    );
    const moments = arena.zeros(Uint8Array, copy.count * MOMENT_BYTES).byteOffset;
    const stepping = [this.#copy.rows.byteOffset, 4 * copy.stride, this.#footprints, this.#slopes, moments];
    this.#stepping = arena.adopt(Uint32Array.from(stepping));
  }

  /** The copy's rows as they now are. They last until this is disposed of. */
  get rows(): Float32Array {
    return this.#copy.rows;
  }

  /**
   * The squared error of one view on a grey, and the pixels that the capture covers. With no `order` the copy is
   * sorted exactly. With a `pace`, of up to 1, it learns from the view.
   */
  compare(view: View, background: number, order: BakedOrder | null, pace = 0): { error: number; covered: number } {
    const { kernels } = this.#arena;
    const columns = Math.ceil(Math.min(view.side, LONGEST_SIDE) / TILE);
    this.#aim(view, columns * TILE);
    const totals = floatsOf(this.#pass);
    this.#pass[2] = pace > 0 ? this.#slopes : 0;
    this.#pass[4] = columns;
    totals.set([background, 0, 0], 5);

    this.#eachTile(this.#queueUp(this.#truth, view, null), columns, kernels.drawTruth);
    this.#eachTile(this.#queueUp(this.#copy, view, order), columns, kernels.compareTile);
    if (pace > 0) {
      inSlices(this.#copy.count, (first, length) => kernels.step(this.#stepping.byteOffset, first, length, pace));
    }
    return { error: totals[6], covered: totals[7] };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }

  #adopt({ rows, count, stride, shDegree, antialiased }: SplatTable, isLinear: boolean): Drawing {
    const padded = this.#arena.zeros(Float32Array, rows.length + 3 * stride);
    padded.set(rows);
    const how = [4 * stride, coefficientCount(shDegree), Number(antialiased ?? false), Number(isLinear)];
    const record = this.#arena.adopt(Uint32Array.of(padded.byteOffset, ...how, this.#footprints, this.#boxes, 0));
    // The square pixels by which each splat was widened in training.
    floatsOf(record)[7] = antialiased ? 0.1 : 0.3;
    return { rows: padded.subarray(0, rows.length), count, record: record.byteOffset };
  }

  #aim({ eye, target, aim = target, fov }: View, side: number): void {
    const forward = vec3.normalize([], vec3.subtract([], aim, eye));
    const right = vec3.normalize([], vec3.cross([], Math.abs(forward[1]) < 0.999 ? [0, 1, 0] : [0, 0, 1], forward));
    const focal = side / 2 / Math.tan((fov * Math.PI) / 360);
    const near = 0.02 * vec3.distance(eye, target);
    const down = vec3.cross([], forward, right);
    const sight = vec3.subtract([], target, eye);
    const shifts = [right, down].map((axis) => (focal * vec3.dot(sight, axis)) / vec3.dot(sight, forward));
    const steepest = (1.3 * (side / 2 + Math.max(...shifts.map(Math.abs)))) / focal;
    const middle = shifts.map((shift) => side / 2 - shift);
    this.#camera.set([...eye, ...right, ...down, ...forward, focal, side, near, ...middle, steepest]);
  }

  /** Projects the splats, and queues those that are seen from front to back. It tells how many. */
  #queueUp({ record, count }: Drawing, { eye }: View, order: BakedOrder | null): number {
    const { kernels } = this.#arena;
    inSlices(count, (first, length) => kernels.project(record, this.#camera.byteOffset, first, length));
    const list = this.#order.byteOffset;
    if (order) bakedOrderFor(order, eye, this.#order);
    const listed = order ? count : kernels.sortByDepth(this.#footprints, this.#boxes, count, this.#bins, list);
    return kernels.queueSeen(this.#boxes, list, listed, this.#queue);
  }

  /** Visits each tile with the list of the queued splats that touch it. */
  #eachTile(queued: number, columns: number, visit: BlendFitArena['kernels']['drawTruth']): void {
    const { kernels } = this.#arena;
    const [ends, lists] = [this.#ends, this.#lists];
    const visitRows = (firstRow: number, rowCount: number): void => {
      const place = [columns, firstRow, rowCount, ends.byteOffset, lists.byteOffset, lists.length] as const;
      if (kernels.fileUnderTiles(this.#queue, queued, ...place) >>> 0 <= lists.length) {
        for (let tile = 0, start = 0; tile < rowCount * columns; start = ends[tile++]) {
          const [from, to] = [lists.byteOffset + 4 * start, lists.byteOffset + 4 * ends[tile]];
          visit(this.#pass.byteOffset, firstRow * columns + tile, from, to);
        }
      } else if (rowCount > 1) {
        // The lists are too long to hold at once. Only a haze of huge splats overflows one row, which is then skipped.
        visitRows(firstRow, rowCount >> 1);
        visitRows(firstRow + (rowCount >> 1), rowCount - (rowCount >> 1));
      }
    };
    visitRows(0, columns);
  }
}

function floatsOf({ buffer, byteOffset, length }: Uint32Array): Float32Array {
  return new Float32Array(buffer, byteOffset, length);
}
