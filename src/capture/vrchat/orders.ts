import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { type BakedOrder, NODE_FLOATS } from '../../data/splat/baked-order.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import { openVrchatKernels } from '../../kernels/vrchat.ts';
import type { Axes } from './axes.ts';
import type { Cell } from './cells.ts';

const SLICE = 2 ** 12;
const BINS = 2 ** 14;

/** Lists the nodes under a cell as `BakedOrder` has them, and gathers the cells that are not cut. */
function listNodes(cell: Cell, groupSize: number, nodes: number[], leaves: Cell[]): void {
  const { halves } = cell;
  if (!halves) {
    nodes.push(...cell.center, 0, ...cell.half, Math.ceil(cell.count / groupSize));
    leaves.push(cell);
    return;
  }
  const start = nodes.length;
  const along = (length: number): number[] => [0, 0, 0].with(halves.axis, length);
  nodes.push(...along(halves.plane), 0, ...along(1), halves.low.count / groupSize);
  listNodes(halves.low, groupSize, nodes, leaves);
  nodes[start + 3] = nodes.length / NODE_FLOATS;
  listNodes(halves.high, groupSize, nodes, leaves);
}

/** An axis in units of a cell's half width along it, and then the depth of the cell's middle. */
function gauge(axis: Vec3, { center, half }: Cell): number[] {
  const width = axis.reduce((sum, part, index) => sum + Math.abs(part) * half[index], 1e-12);
  const scaled = vec3.scale([], axis, 1 / width);
  return [...scaled, vec3.dot(scaled, center)];
}

/** Sorts each cell of a table that is stored cell by cell. */
export function bakeOrder(table: SplatTable, root: Cell, groupSize: number, { axes, choices }: Axes): BakedOrder {
  const { rows, stride, count } = table;
  const groupCount = Math.ceil(count / groupSize);
  const room = groupCount + 4;
  using arena = openVrchatKernels(4 * (5 * room + SLICE * stride + 3 * BINS + 2));
  const [xs, ys, zs, keys, sorted] = Array.from({ length: 5 }, () => arena.allocate(Uint32Array, room));
  const slice = arena.allocate(Float32Array, SLICE * stride);
  for (let first = 0; first < count; first += SLICE) {
    const length = Math.min(SLICE, count - first);
    slice.set(rows.subarray(first * stride, (first + length) * stride));
    const [x, y, z] = [xs, ys, zs].map(({ byteOffset }) => byteOffset + (4 * first) / groupSize);
    arena.kernels.centerGroups(slice.byteOffset, 4 * stride, length, groupSize, x, y, z);
  }

  const [bins, slabs] = [BINS, 2 * BINS + 2].map((length) => arena.allocate(Uint32Array, length));
  const sorting = arena.adopt(Uint32Array.from([xs, ys, zs, keys, bins, slabs], ({ byteOffset }) => byteOffset));
  const gauged = arena.allocate(Float32Array, 4);
  const [nodes, leaves]: [number[], Cell[]] = [[], []];
  listNodes(root, groupSize, nodes, leaves);
  const groups = new Uint32Array(axes.length * groupCount);
  for (const [index, axis] of axes.entries()) {
    for (const cell of leaves) {
      const [first, length] = [cell.first / groupSize, Math.ceil(cell.count / groupSize)];
      // On a surface, a slab of so many is about as thick as the gaps between splats.
      const slabLength = Math.ceil(Math.sqrt(cell.count) / groupSize);
      gauged.set(gauge(axis, cell));
      arena.kernels.sortGroups(
        sorting.byteOffset,
        first,
        length,
        gauged.byteOffset,
        slabLength,
        sorted.byteOffset + 4 * first,
      );
    }
    groups.set(sorted.subarray(0, groupCount), index * groupCount);
  }
  return { count, groupSize, nodes: Float32Array.from(nodes), choices, groups };
}
