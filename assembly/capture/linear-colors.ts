import { exp4, log4 } from '../common/exp-log';
import { COLOR, HARMONICS, SH_C0, store3 } from '../common/rows';

/** Where sRGB's straight start gives way to its curve. */
const KNEE: f32 = 0.0031308;

/** Turns linear colours into sRGB. Harmonics follow the curve's slope at the splat's own colour. */
export function encodeLinearColors(rows: usize, count: u32, coefficients: u32): void {
  const stride = HARMONICS + 12 * coefficients;
  const slopes = memory.data(16, 16);
  for (const end = rows + count * stride; rows < end; rows += stride) {
    const linear = f32x4.add(f32x4.mul(v128.load(rows, COLOR), f32x4.splat(SH_C0)), f32x4.splat(0.5));
    const straight = f32x4.le(linear, f32x4.splat(KNEE));
    const power = f32x4.mul(exp4(f32x4.mul(log4(linear), f32x4.splat(1 / 2.4))), f32x4.splat(1.055));
    const encoded = v128.bitselect(
      f32x4.mul(linear, f32x4.splat(12.92)),
      f32x4.sub(power, f32x4.splat(0.055)),
      straight,
    );
    store3(rows + COLOR, f32x4.div(f32x4.sub(encoded, f32x4.splat(0.5)), f32x4.splat(SH_C0)));
    v128.store(
      slopes,
      v128.bitselect(f32x4.splat(12.92), f32x4.div(power, f32x4.mul(linear, f32x4.splat(2.4))), straight),
    );
    for (let index: u32 = 0; index < 3 * coefficients; index++) {
      const at = rows + HARMONICS + (index << 2);
      store<f32>(at, load<f32>(at) * load<f32>(slopes + ((index / coefficients) << 2)));
    }
  }
}
