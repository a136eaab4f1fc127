import { exp4 } from '../common/exp-log';
import { gatherColumns, SH_C0, toBytes, unitQuaternion } from '../common/rows';
import { Columns } from '../common/splat-rows';

/** Writes a 32-byte `.splat` record for each listed row. */
export function encodeDotSplat(addresses: usize, count: u32, layout: usize, records: usize): void {
  for (const end = addresses + (count << 2); addresses < end; addresses += 4, records += 32) {
    const row = <usize>load<u32>(addresses);
    const rgba = gatherColumns(row, layout + offsetof<Columns>('red'));
    // The spare lane of the three sizes works out the opacity's sigmoid.
    const scale = gatherColumns(row, layout + offsetof<Columns>('scale0'));
    const powers = exp4(v128.shuffle<f32>(scale, f32x4.neg(rgba), 0, 1, 2, 7));
    const alpha: f32 = 255 / (1 + f32x4.extract_lane(powers, 3));
    const rgb = f32x4.add(f32x4.mul(rgba, f32x4.splat(SH_C0 * 255)), f32x4.splat(127.5));
    const rotation = unitQuaternion(gatherColumns(row, layout + offsetof<Columns>('rotationW')));

    v128.store(records, gatherColumns(row, layout + offsetof<Columns>('x')));
    v128.store(records, powers, 12);
    v128.store32_lane(records + 24, toBytes(f32x4.replace_lane(rgb, 3, alpha)), 0);
    v128.store32_lane(records + 28, toBytes(f32x4.add(f32x4.mul(rotation, f32x4.splat(128)), f32x4.splat(128))), 0);
  }
}
