import { cornerOf, type Voxels } from './voxels.ts';

/** Metres. Holes in a floor are closed up to twice the first across. A lesser rise than the second is still floor. */
const [RADIUS, RISE] = [1.5, 0.3];

/** The `pick` of all within `radius` each way, on a grid of so many columns. */
function spread(values: Float32Array, columns: number, radius: number, pick: typeof Math.max): Float32Array {
  const rows = values.length / columns;
  const along = (from: Float32Array, step: number, count: number): Float32Array =>
    from.map((own, index) => {
      const place = Math.floor(index / step) % count;
      const [least, most] = [Math.max(-radius, -place), Math.min(radius, count - 1 - place)];
      let best = own;
      for (let offset = least; offset <= most; offset++) best = pick(best, from[index + offset * step]);
      return best;
    });
  return along(along(values, 1, columns), columns, rows);
}

/** Carries the floor on where the camera did not see it, as under a table or the tripod. Down is +y. */
export function fillFloor(voxels: Voxels): void {
  const { counts, strides, size, solid } = voxels;
  // The grid is widened, so that the floor's own edge is not taken for a hole's.
  const radius = Math.min(Math.round(RADIUS / size), Math.max(...counts));
  const columns = counts[0] + 2 * radius;
  const lowest = new Float32Array(columns * (counts[2] + 2 * radius)).fill(-Infinity);
  for (const [voxel, [, y]] of solid) {
    const [x, , z] = cornerOf(voxels, voxel);
    const column = x + radius + (z + radius) * columns;
    lowest[column] = Math.max(lowest[column], y);
  }
  // The fringe of a wall is no floor, and must not be carried across a doorway.
  const level = lowest.map((y, column) =>
    [-1, 1, -columns, columns].every((step) => Math.abs(lowest[column + step] - y) < 1) ? y : -Infinity,
  );
  const ground = spread(spread(level, columns, radius, Math.max), columns, radius, Math.min);
  for (const [column, y] of ground.entries()) {
    if (!(y - lowest[column] > RISE / size)) continue;
    const [x, z] = [(column % columns) - radius, Math.floor(column / columns) - radius];
    solid.set(x + Math.floor(y) * strides[1] + z * strides[2], [x + 0.5, y, z + 0.5]);
  }
}
