import { openSpaceKernels, type SpaceArena } from '../../kernels/space.ts';

/** Rows of `stride` floats that each start with a finite x, y and z. A `SplatTable` is one. */
export interface Points {
  rows: Float32Array;
  stride: number;
}

/** For each query in turn, its nearest rows, nearest first. Where there are too few, the rest are infinitely far. */
export interface Neighbors {
  numbers: Uint32Array;
  distances: Float32Array;
}

/** Results of a search that are in the arena at one time. */
const BATCH_RESULTS = 2 ** 14;

const countOf = ({ rows, stride }: Points): number => rows.length / stride;

function copyPositions({ rows, stride }: Points, first: number, target: Float32Array): void {
  for (let to = 0, from = first * stride; to < target.length; to += 3, from += stride) {
    target[to] = rows[from];
    target[to + 1] = rows[from + 1];
    target[to + 2] = rows[from + 2];
  }
}

function orderIn(arena: SpaceArena, points: Points): { positions: number; order: Uint32Array } {
  const count = countOf(points);
  const positions = arena.allocate(Float32Array, 3 * count);
  copyPositions(points, 0, positions);
  const order = arena.allocate(Uint32Array, 4 * count);
  arena.kernels.orderPoints(positions.byteOffset, 12, count, order.byteOffset);
  return { positions: positions.byteOffset, order: order.subarray(0, count) };
}

/** The rows' numbers along a Hilbert curve, in linear time. Any run of them is a compact piece of the capture. */
export function spatialOrder(points: Points): Uint32Array {
  using arena = openSpaceKernels(28 * countOf(points));
  return orderIn(arena, points).order.slice();
}

/** Finds the rows nearest to any point, exactly. It takes 60 bytes a row until it is disposed of. */
export class SpatialIndex implements Disposable {
  /** As `spatialOrder` gives it. */
  readonly order: Uint32Array;
  readonly #arena: SpaceArena;
  readonly #tree: number;

  constructor(points: Points) {
    const count = countOf(points);
    this.#arena = openSpaceKernels(60 * count + 20 * BATCH_RESULTS + 4096);
    const { positions, order } = orderIn(this.#arena, points);
    this.order = order;
    this.#tree = this.#arena.allocate(Uint8Array, 32 * count + 2048).byteOffset;
    this.#arena.kernels.buildTree(positions, 12, order.byteOffset, count, this.#tree);
  }

  /** Up to 16,384 for each query. A query that is one of the indexed rows finds itself, too. */
  nearest(queries: Points, wanted: number): Neighbors {
    const arena = this.#arena;
    using _ = arena.scope();
    const [total, batch] = [countOf(queries), Math.ceil(BATCH_RESULTS / 2 / wanted)];
    const positions = arena.allocate(Float32Array, 3 * batch);
    const numbers = arena.allocate(Uint32Array, batch * wanted);
    const distances = arena.allocate(Float32Array, batch * wanted);
    const all = { numbers: new Uint32Array(total * wanted), distances: new Float32Array(total * wanted) };
    for (let first = 0; first < total; first += batch) {
      const count = Math.min(batch, total - first);
      copyPositions(queries, first, positions.subarray(0, 3 * count));
      const [tree, order, at] = [this.#tree, this.order.byteOffset, positions.byteOffset];
      arena.kernels.findNearest(tree, order, at, 12, count, wanted, numbers.byteOffset, distances.byteOffset);
      all.numbers.set(numbers.subarray(0, count * wanted), first * wanted);
      all.distances.set(distances.subarray(0, count * wanted), first * wanted);
    }
    return all;
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
