import { COLOR, gatherColumns, HARMONICS, POSITION, ROTATION, SCALE, unitQuaternion } from '../common/rows';
import { Columns } from '../common/splat-rows';

/** A placement's matrices, column by column, each column padded to whole vectors. The host writes it. */
const TURN_AND_SCALE: usize = 0;
const TRANSLATION: usize = 48;
const LOG_SCALE: usize = 64;
const QUATERNION_PRODUCT: usize = 80;
const BAND_1: usize = 144;
const BAND_2: usize = BAND_1 + 3 * 16;
const BAND_3: usize = BAND_2 + 5 * 32;

function scaledColumn(row: usize, offset: usize, column: usize): v128 {
  return f32x4.mul(v128.load32_splat(row + load<u32>(offset)), v128.load(column));
}

/** A matrix times the row's floats at the three offsets that `offsets` lists. */
function times3(row: usize, offsets: usize, matrix: usize): v128 {
  const sum = f32x4.add(scaledColumn(row, offsets, matrix), scaledColumn(row, offsets + 4, matrix + 16));
  return f32x4.add(sum, scaledColumn(row, offsets + 8, matrix + 32));
}

/** The same for a band of five or seven coefficients. It stores eight floats. */
function turnBand(row: usize, offsets: usize, length: u32, matrix: usize, target: usize): void {
  let low = f32x4.splat(0);
  let high = f32x4.splat(0);
  for (const end = offsets + (length << 2); offsets < end; offsets += 4, matrix += 32) {
    const coefficient = v128.load32_splat(row + load<u32>(offsets));
    low = f32x4.add(low, f32x4.mul(coefficient, v128.load(matrix)));
    high = f32x4.add(high, f32x4.mul(coefficient, v128.load(matrix, 16)));
  }
  v128.store(target, low);
  v128.store(target, high, 16);
}

/** Writes `count` rows, moved, turned and scaled, in the plain layout. `target` needs 16 spare bytes. */
export function placeRows(rows: usize, count: u32, layout: usize, placement: usize, target: usize): void {
  const columns = changetype<Columns>(layout);
  const stride = <usize>columns.stride;
  const coefficients = columns.harmonicsCount / 3;
  // Each store's spare lanes are overwritten by the next.
  for (const end = rows + count * stride; rows < end; rows += stride, target += HARMONICS + 12 * coefficients) {
    const turned = times3(rows, layout + offsetof<Columns>('x'), placement + TURN_AND_SCALE);
    v128.store(target, f32x4.add(turned, v128.load(placement, TRANSLATION)), POSITION);
    const scale = gatherColumns(rows, layout + offsetof<Columns>('scale0'));
    v128.store(target, f32x4.add(scale, v128.load(placement, LOG_SCALE)), SCALE);

    const rotation = unitQuaternion(gatherColumns(rows, layout + offsetof<Columns>('rotationW')));
    const product = placement + QUATERNION_PRODUCT;
    const fromW = f32x4.mul(v128.shuffle<f32>(rotation, rotation, 0, 0, 0, 0), v128.load(product));
    const fromX = f32x4.mul(v128.shuffle<f32>(rotation, rotation, 1, 1, 1, 1), v128.load(product, 16));
    const fromY = f32x4.mul(v128.shuffle<f32>(rotation, rotation, 2, 2, 2, 2), v128.load(product, 32));
    const fromZ = f32x4.mul(v128.shuffle<f32>(rotation, rotation, 3, 3, 3, 3), v128.load(product, 48));
    v128.store(target, f32x4.add(f32x4.add(fromW, fromX), f32x4.add(fromY, fromZ)), ROTATION);
    v128.store(target, gatherColumns(rows, layout + offsetof<Columns>('red')), COLOR);

    for (let done: u32 = 0; done < 3 * coefficients; done += coefficients) {
      const offsets = layout + offsetof<Columns>() + (done << 2);
      const channel = target + HARMONICS + (done << 2);
      v128.store(channel, times3(rows, offsets, placement + BAND_1));
      if (coefficients > 3) turnBand(rows, offsets + 12, 5, placement + BAND_2, channel + 12);
      if (coefficients > 8) turnBand(rows, offsets + 32, 7, placement + BAND_3, channel + 32);
    }
  }
}
