import { type BakedOrder, LARGEST_GROUP } from '../../data/splat/baked-order.ts';
import { pickRows, type SplatTable } from '../../data/splat/table.ts';
import { encodeLevel } from '../../formats/vrchat/encode.ts';
import { BLOCK } from '../../formats/vrchat/layout.ts';
import { type Axes, chooseAxes } from './axes.ts';
import { type Cell, cutIntoCells } from './cells.ts';
import { estimateDownload, FIXED_BYTES, packedSize } from './download-size.ts';
import { bakeOrder } from './orders.ts';
import { withoutHarmonics } from './splats.ts';

/**
 * Thin, crisp layers need each splat in its place. Broad, flat faces change with a slight turn, and need many axes,
 * which splats that move in groups can afford.
 */
export const GROUP_SIZES = [1, LARGEST_GROUP];

/** What a splat adds to a download, harmonics aside. The orders get all that its own values leave. */
const BYTES_A_SPLAT = 19.4;
const [LEAST_AXES, MOST_AXES] = [4, 64];
const SAMPLED_BLOCKS = 32;
const TRIAL_AXIS: Axes = { axes: [[0.6, -0.48, 0.64]], choices: new Uint8Array() };

/** A splat's values and its triangle, from blocks spread over the table. */
function ownBytes(table: SplatTable): number {
  const step = BLOCK * Math.ceil(table.count / BLOCK / SAMPLED_BLOCKS);
  const spread = (_: unknown, at: number): number => step * Math.floor(at / BLOCK) + (at % BLOCK);
  const numbers = Uint32Array.from({ length: SAMPLED_BLOCKS * BLOCK }, spread).filter((at) => at < table.count);
  const sample = withoutHarmonics(pickRows(table, numbers));
  const order = bakeOrder(sample, cutIntoCells(sample, Uint32Array.from(numbers.keys()), null), 1, TRIAL_AXIS);
  return (estimateDownload({ ...encodeLevel(sample, order), orders: undefined }) - FIXED_BYTES) / sample.count;
}

/** An order with as many axes as the download has room for. */
export function affordableOrder(table: SplatTable, root: Cell, groupSize: number): BakedOrder {
  const { groups } = bakeOrder(table, root, groupSize, TRIAL_AXIS);
  const planes = [0, 8, 16].map((shift) => {
    const plane = new Uint8Array(groups.length);
    for (let entry = 0; entry < plane.length; entry++) plane[entry] = groups[entry] >> shift;
    return plane;
  });
  const axisBytes = planes.reduce((sum, plane) => sum + packedSize(plane), 0) / table.count;
  const affordable = Math.floor((BYTES_A_SPLAT - ownBytes(table)) / axisBytes);
  return bakeOrder(table, root, groupSize, chooseAxes(table, Math.max(LEAST_AXES, Math.min(MOST_AXES, affordable))));
}
