import { seededRandom } from '../../src/cli/samples/random.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { describe, load } from '../../src/kinds/splats/load.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';

/** A row with no harmonics. `at` has y up and z toward you, as the options have. */
export function splatAt([x, y, z], { size = 0.03, thickness = size, grey = 0.5, opacity = 0.95 } = {}) {
  const sizes = [size, thickness, size].map(Math.log);
  return [
    x,
    -y,
    -z,
    ...sizes,
    1,
    0,
    0,
    0,
    ...Array(3).fill((grey - 0.5) / 0.28209479),
    Math.log(opacity / (1 - opacity)),
  ];
}

export function ball(count, radius, look = {}, center = [0, 0, 0], seed = count) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const [y, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    const direction = [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
    const distance = typeof radius === 'function' ? radius(random()) : radius;
    return splatAt(
      direction.map((value, axis) => center[axis] + distance * value),
      look,
    );
  });
}

export function ground(count, half, y = 0) {
  const random = seededRandom(count);
  const within = () => half * (2 * random() - 1);
  return Array.from({ length: count }, () =>
    splatAt([within(), y + 0.01 * random(), within()], { size: 0.06, thickness: 0.004 }),
  );
}

export const plyOf = (rows) => encodeSplats({ rows: Float32Array.from(rows.flat()), shDegree: 0 }, 'ply');

/** What `inspect` gives for a file, with the codes of its warnings. */
export async function inspected(bytes, options = {}) {
  const path = typeof bytes === 'string' ? bytes : sandbox({ capture: bytes }).path('capture');
  const { value, warnings } = await standalone({}, async (context) =>
    describe(await load(path, options, context), context),
  );
  return { ...value, warnings: warnings.map(({ code }) => code) };
}
