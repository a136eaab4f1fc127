import { exp4, log4, sigmoid4 } from '../common/exp-log';
import { OPACITY, SCALE, store3 } from '../common/rows';
import { dot } from '../common/vectors';
import { logit4 } from './fields';

/** Bakes in Mip-Splatting's 3D filter: each plain row is widened by its float of `filters`, and fades to keep its mass. */
export function applyMipFilter(rows: usize, stride: usize, count: u32, filters: usize): void {
  for (const end = rows + count * stride; rows < end; rows += stride, filters += 4) {
    const filter = v128.load32_splat(filters);
    if (f32x4.extract_lane(filter, 0) === 0) continue;
    const logs = v128.load(rows, SCALE);
    const squares = f32x4.add(exp4(f32x4.add(logs, logs)), f32x4.mul(filter, filter));
    const widened = f32x4.mul(log4(squares), f32x4.splat(0.5));
    const fading = exp4(f32x4.splat(dot(f32x4.sub(logs, widened), f32x4.splat(1))));
    store3(rows + SCALE, widened);
    v128.store32_lane(rows + OPACITY, logit4(f32x4.mul(sigmoid4(v128.load32_splat(rows, OPACITY)), fading)), 0);
  }
}
