import * as assert from 'uvu/assert';
import { differences, loadSplats } from '../../bench/splats/differences.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { AssetError } from '../../src/core/errors.ts';
import { decodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';

/** Splats within what every format can hold, with no two values alike. */
export function randomSplats(count, shDegree, seed = 1) {
  const random = seededRandom(seed);
  const some = (length, least, greatest) => Array.from({ length }, () => least + (greatest - least) * random());
  const row = () => [
    ...some(3, -2, 2),
    ...some(3, -6, -1),
    ...some(4, -1, 1),
    ...some(3, -1.5, 1.5),
    ...some(1, -4, 4),
    ...some(3 * ((shDegree + 1) ** 2 - 1), -0.8, 0.8),
  ];
  return { rows: Float32Array.from(Array.from({ length: count }, row).flat()), shDegree };
}

export const decoded = async (bytes) => valuesOf(await decodeSplats(bytes));

export const loaded = (bytes, options) => loadSplats(sandbox({ capture: bytes }).path('capture'), options);

const FLOAT_LIMITS = { position: 1e-5, sizes: 1e-5, rotation: 1e-3, color: 1e-5, opacity: 1e-5, harmonics: 1e-5 };

/** Whatever `limits` does not name must be equal as floats are. */
export function assertAlike(actual, expected, limits = {}, label = '') {
  for (const [name, worst] of Object.entries(differences(actual, expected))) {
    assert.ok(worst <= (limits[name] ?? FLOAT_LIMITS[name]), `${label} ${name} is off by ${worst}`);
  }
}

export function assertNear(actual, expected, limit = 1e-5) {
  const [found, wanted] = [[actual].flat(3), [expected].flat(3)];
  assert.is(found.length, wanted.length);
  assert.ok(
    found.every((value, index) => Math.abs(value - wanted[index]) <= limit),
    `${found} is not near ${wanted}`,
  );
}

export async function assertRefused(work, code, message = /./) {
  const error = await Promise.resolve(work instanceof Uint8Array ? decodeSplats(work) : work).then(
    () => null,
    (thrown) => thrown,
  );
  assert.instance(error, AssetError, `expected ${code}, got ${error?.stack}`);
  assert.is(error.code, code, error.message);
  assert.match(error.message, message);
}

export function axesOf([w, x, y, z]) {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
    [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
    [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)],
  ];
}

export const dot = (first, second) => first.reduce((sum, value, index) => sum + value * second[index], 0);

/** The splat's standard deviation along a direction, times that direction's length. */
export const spreadAlong = ({ rotation, logSizes }, direction) =>
  Math.hypot(...axesOf(rotation).map((axis, index) => dot(axis, direction) * Math.exp(logSizes[index])));

/** What the harmonics add to each channel, with the constants of the original 3DGS renderer. */
export function shineToward({ harmonics }, [x, y, z]) {
  const [xx, yy, zz] = [x * x, y * y, z * z];
  const basis = [
    ...[-y, z, -x].map((value) => 0.4886025119 * value),
    ...[1.0925484306 * x * y, -1.0925484306 * y * z, 0.3153915653 * (2 * zz - xx - yy)],
    ...[-1.0925484306 * x * z, 0.5462742153 * (xx - yy)],
    ...[-0.5900435899 * y * (3 * xx - yy), 2.8906114426 * x * y * z, -0.4570457995 * y * (4 * zz - xx - yy)],
    ...[0.3731763326 * z * (2 * zz - 3 * xx - 3 * yy), -0.4570457995 * x * (4 * zz - xx - yy)],
    ...[1.4453057213 * z * (xx - yy), -0.5900435899 * x * (xx - 3 * yy)],
  ];
  const length = harmonics.length / 3;
  return [0, 1, 2].map((channel) => dot(harmonics.slice(channel * length, (channel + 1) * length), basis));
}

/** Checks that `after` is `before` under a map of points that keeps shapes: place, ellipsoid and harmonics. */
export function assertMapped(after, before, map, limit = 1e-4) {
  assert.is(after.length, before.length);
  const origin = map([0, 0, 0]);
  for (const direction of [
    [0.6, 0, 0.8],
    [2 / 7, 3 / 7, -6 / 7],
    [-4 / 9, 7 / 9, 4 / 9],
  ]) {
    const carried = map(direction).map((value, axis) => value - origin[axis]);
    const scale = Math.hypot(...carried);
    const turned = carried.map((value) => value / scale);
    for (const [index, splat] of before.entries()) {
      assertNear(after[index].position, map(splat.position), limit);
      assertNear(spreadAlong(after[index], turned), scale * spreadAlong(splat, direction), limit);
      assertNear(shineToward(after[index], turned), shineToward(splat, direction), limit);
      assertNear([after[index].color, after[index].opacity], [splat.color, splat.opacity], limit);
    }
  }
}
