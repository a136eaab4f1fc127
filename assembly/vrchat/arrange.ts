import { moveRow } from '../capture/copy-rows';

/** Copies each of `count` rows to the place in `target` that its word in `places` names. */
export function scatterRows(rows: usize, count: u32, stride: u32, places: usize, target: usize): void {
  for (const end = places + 4 * count; places < end; places += 4, rows += stride) {
    moveRow(target + load<u32>(places) * stride, rows, stride);
  }
}
