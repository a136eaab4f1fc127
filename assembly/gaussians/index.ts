import { exp4 } from '../common/exp-log';
import { roundedBits } from '../common/lanes';
import { Columns } from '../common/splat-rows';

export { selectRows } from '../common/splat-rows';

const SH_C0: f32 = 0.2820948;

function gather(row: usize, first: u32, second: u32, third: u32, fourth: u32): v128 {
  const pair = v128.load32_lane(row + second, v128.load32_zero(row + first), 1);
  return v128.load32_lane(row + fourth, v128.load32_lane(row + third, pair, 2), 3);
}

function largestOfThree(lanes: v128): f32 {
  return max(max(f32x4.extract_lane(lanes, 0), f32x4.extract_lane(lanes, 1)), f32x4.extract_lane(lanes, 2));
}

function unitQuaternion(turn: v128): v128 {
  const squares = f32x4.mul(turn, turn);
  const pairs = f32x4.add(squares, v128.shuffle<f32>(squares, squares, 2, 3, 0, 1));
  const sum = f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
  return sum > 1e-30 ? f32x4.div(turn, f32x4.splat(sqrt(sum))) : f32x4(0, 0, 0, 1);
}

/** Writes RGB for coefficients 0 to 15 as signed bytes, and returns what 127 stands for. `floats` is scratch. */
function packHarmonics(row: usize, columns: Columns, floats: usize, target: usize): f32 {
  const each = columns.harmonicsCount / 3;
  let offset = changetype<usize>(columns) + offsetof<Columns>();
  for (let channel: u32 = 0; channel < 3; channel++) {
    for (let k: u32 = 1; k <= each; k++, offset += 4) {
      store<f32>(floats + 12 * k + 4 * channel, load<f32>(row + load<u32>(offset)));
    }
  }
  let most = f32x4.splat(1e-20);
  for (let at: usize = 0; at < 192; at += 16) most = f32x4.pmax(most, f32x4.abs(v128.load(floats + at)));
  const scale = max(largestOfThree(most), f32x4.extract_lane(most, 3));
  const factor = f32x4.splat(127 / scale);
  for (let at: usize = 0; at < 48; at += 4) {
    const rounded = roundedBits(f32x4.mul(v128.load(floats + 4 * at), factor));
    const bytes = i8x16.shuffle(rounded, rounded, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    v128.store32_lane(target + at, bytes, 0);
  }
  return scale;
}

/** Fills the arrays of `Gaussians` (src/data/splat/gaussians.ts) from the listed rows. `scratch` is 192 zero bytes. */
export function gatherGaussians(
  rows: usize,
  count: u32,
  layout: usize,
  centers: usize,
  traits: usize,
  harmonics: usize,
  scratch: usize,
): void {
  const columns = changetype<Columns>(layout);
  for (let index: u32 = 0; index < count; index++, centers += 16, traits += 48, harmonics += 48) {
    const row = <usize>load<u32>(rows + 4 * index);
    const logs = gather(row, columns.scale0, columns.scale1, columns.scale2, columns.opacity);
    const sizes = exp4(f32x4.mul(logs, f32x4(1, 1, 1, -1)));
    const position = gather(row, columns.x, columns.y, columns.z, columns.z);
    const turn = gather(row, columns.rotationX, columns.rotationY, columns.rotationZ, columns.rotationW);
    const band0 = gather(row, columns.red, columns.green, columns.blue, columns.blue);
    const color = f32x4.add(f32x4.mul(band0, f32x4.splat(SH_C0)), f32x4.splat(0.5));
    const scale: f32 = columns.harmonicsCount > 0 ? packHarmonics(row, columns, scratch, harmonics) : 0;
    v128.store(centers, f32x4.replace_lane(position, 3, largestOfThree(sizes)));
    v128.store(traits, f32x4.replace_lane(sizes, 3, 1 / (1 + f32x4.extract_lane(sizes, 3))));
    v128.store(traits, unitQuaternion(turn), 16);
    v128.store(traits, f32x4.replace_lane(color, 3, scale), 32);
  }
}
