import type { Vec3 } from '../../core/geometry.ts';
import type { Flesh } from './flesh.ts';

const CELLS = 64;

/** A body as it is seen from one side: how far out it reaches at each height and depth, within an arm's reach. */
export class Flank {
  readonly #reach = new Float32Array(CELLS * CELLS).fill(-Infinity);
  readonly #cellsPerMetre: number;

  /** `outward` is 1 for +X or -1 for -X. It covers a square of side `size` that hangs from the shoulder. */
  constructor(
    private readonly shoulder: Vec3,
    private readonly outward: number,
    size: number,
  ) {
    this.#cellsPerMetre = CELLS / size;
  }

  #row(y: number): number {
    return (this.shoulder[1] - y) * this.#cellsPerMetre;
  }

  #column(z: number): number {
    return (z - this.shoulder[2]) * this.#cellsPerMetre + CELLS / 2;
  }

  /** Adds the triangles whose corners all belong to nodes that `counts` marks. */
  add({ positions, indices, owners }: Flesh, counts: Uint8Array): void {
    for (let at = 0; at < indices.length; at += 3) {
      const a = indices[at];
      const b = indices[at + 1];
      const c = indices[at + 2];
      if (counts[owners[a]] && counts[owners[b]] && counts[owners[c]])
        this.#addTriangle(positions, a * 3, b * 3, c * 3);
    }
  }

  #addTriangle(positions: Float32Array, a: number, b: number, c: number): void {
    const rowA = this.#row(positions[a + 1]);
    const rowB = this.#row(positions[b + 1]);
    const rowC = this.#row(positions[c + 1]);
    const columnA = this.#column(positions[a + 2]);
    const columnB = this.#column(positions[b + 2]);
    const columnC = this.#column(positions[c + 2]);
    const area = (rowB - rowA) * (columnC - columnA) - (rowC - rowA) * (columnB - columnA);
    const lastRow = Math.min(Math.max(rowA, rowB, rowC), CELLS - 1);
    const firstColumn = Math.max(Math.ceil(Math.min(columnA, columnB, columnC)), 0);
    const lastColumn = Math.min(Math.max(columnA, columnB, columnC), CELLS - 1);
    for (let row = Math.max(Math.ceil(Math.min(rowA, rowB, rowC)), 0); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const towardB = ((row - rowA) * (columnC - columnA) - (rowC - rowA) * (column - columnA)) / area;
        const towardC = ((rowB - rowA) * (column - columnA) - (row - rowA) * (columnB - columnA)) / area;
        if (!(towardB >= 0 && towardC >= 0 && towardB + towardC <= 1)) continue;
        const x = positions[a] + (positions[b] - positions[a]) * towardB + (positions[c] - positions[a]) * towardC;
        const cell = row * CELLS + column;
        this.#reach[cell] = Math.max(this.#reach[cell], x * this.outward);
      }
    }
  }

  /** How far inside the body a point is. Below 0 where it is clear. */
  depthOf([x, y, z]: ArrayLike<number> & Iterable<number>): number {
    const [row, column] = [Math.round(this.#row(y)), Math.round(this.#column(z))];
    const isCovered = row >= 0 && row < CELLS && column >= 0 && column < CELLS;
    return isCovered ? this.#reach[row * CELLS + column] - x * this.outward : -Infinity;
  }
}
