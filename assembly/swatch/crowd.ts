import { SWATCH_BYTES, swatchAt } from './record';

/** Slots for twice the most samples. Each holds a cell's key plus 1, its count, and its first sample's index. */
const SLOTS: u32 = 2048;
const SLOT_BYTES: u32 = 12;
const TABLE = memory.data(SLOTS * SLOT_BYTES, 4);

function cellAlong(coordinate: usize, least: f64, width: f64): u32 {
  return <u32>((<f64>load<f32>(coordinate) - least) / width);
}

/**
 * Gives the first of up to 1,024 sampled swatches that lies in the fullest cell of a grid, which has `cells` cells
 * of this `width` a side from the given corner on. Of two cells that are as full, the lower is taken.
 */
export function findFullestCell(
  swatches: usize,
  samples: usize,
  count: u32,
  leastX: f64,
  leastY: f64,
  leastZ: f64,
  width: f64,
  cells: u32,
): u32 {
  memory.fill(TABLE, 0, SLOTS * SLOT_BYTES);
  let fullest = TABLE;
  for (const end = samples + 4 * count; samples < end; samples += 4) {
    const swatch = swatchAt(swatches, samples);
    const row = cellAlong(swatch, leastX, width) * cells + cellAlong(swatch + 4, leastY, width);
    const key = row * cells + cellAlong(swatch + 8, leastZ, width) + 1;
    let place = (key * 0x9e3779b1) >> 21;
    while (load<u32>(TABLE + place * SLOT_BYTES) && load<u32>(TABLE + place * SLOT_BYTES) !== key) {
      place = (place + 1) % SLOTS;
    }
    const slot = TABLE + place * SLOT_BYTES;
    const tally = load<u32>(slot, 4) + 1;
    if (tally === 1) store<u32>(slot, load<u32>(samples), 8);
    store<u32>(slot, key);
    store<u32>(slot, tally, 4);
    const most = load<u32>(fullest, 4);
    if (tally > most || (tally === most && key < load<u32>(fullest))) fullest = slot;
  }
  return load<u32>(fullest, 8);
}

/** How many samples lie within `reach` of the swatch of index `middle`, along every axis. */
export function countNear(swatches: usize, samples: usize, count: u32, middle: u32, reach: f64): u32 {
  const center = swatches + middle * SWATCH_BYTES;
  let near: u32 = 0;
  for (const end = samples + 4 * count; samples < end; samples += 4) {
    const swatch = swatchAt(swatches, samples);
    let gap: f64 = 0;
    for (let at: usize = 0; at < 12; at += 4) gap = max(gap, abs(<f64>load<f32>(swatch + at) - load<f32>(center + at)));
    near += <u32>(gap <= reach);
  }
  return near;
}
