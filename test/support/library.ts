import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { sandbox } from './sandbox.ts';

const PROPERTIES = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(' ');

/** A cloud of opaque splats. Captures with the same count have the same size, whatever the seed. */
export function capture(count, seed = 1) {
  const random = seededRandom(seed);
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${PROPERTIES.map((name) => `property float ${name}\n`).join('')}end_header\n`;
  const rows = Float32Array.from({ length: count * PROPERTIES.length }, (_, at) => {
    const name = PROPERTIES[at % PROPERTIES.length];
    return random() * 2 - 1 + (name === 'opacity' ? 3 : name.startsWith('scale') ? -4 : 0);
  });
  return Buffer.concat([Buffer.from(header), new Uint8Array(rows.buffer)]);
}

export const splatJob = (outputs = '[slapsplat, quads]', more = '') =>
  `jobs:\n  library:\n    splats: captures/**/*.ply\n    outputs: ${outputs}\n${more}`;

/** A sandbox with `vrkiln.yaml` and a capture for each name. `run` gives the report, with `code` and `stderr`. */
export function library(names, { manifest = splatJob(), count = 200, files = {} } = {}) {
  const captures = names.map((name, index) => [`captures/${name}.ply`, capture(count, index + 1)]);
  const box = sandbox({ 'vrkiln.yaml': manifest, ...Object.fromEntries(captures), ...files });
  const begin = (args = [], options = {}) => box.start(['run', 'vrkiln.yaml', '--json', ...args], options);
  return {
    ...box,
    begin,
    run: (...args) => reportOf(begin(args)),
    runWithFaults: (...args) => reportOf(begin(args, withFaults)),
  };
}

export async function reportOf({ done }) {
  const { code, stdout, stderr } = await done;
  return { ...(stdout ? JSON.parse(stdout) : {}), code, stderr };
}

/** Spawn options under which inputs with certain names harm their worker. See `faults.cjs`. */
export const withFaults = {
  env: { NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('faults.cjs', import.meta.url)))}` },
};

/** Each asset's status, by its input's bare name. */
export function statuses({ assets, stderr }) {
  assert.ok(assets, stderr);
  return Object.fromEntries(assets.map(({ input, status }) => [input.replace(/^.*\/|\.\w+$/g, ''), status]));
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll('\\', '/'))
    .sort();

/** A hash of each output in `out`. The report, the gallery and the records are left out; temporary files are not. */
export function snapshot(out) {
  const names = filesIn(out).filter(
    (name) => !/^(report\.json|index\.html|\.vrkiln\/(assets|runs|failures|shared)\/.*)$/.test(name),
  );
  return Object.fromEntries(
    names.map((name) => [
      name,
      createHash('sha1')
        .update(readFileSync(join(out, name)))
        .digest('hex'),
    ]),
  );
}

export async function until(condition, what = condition.toString()) {
  for (const start = Date.now(); !(await condition()); await sleep(10)) {
    if (Date.now() - start > 40_000) assert.unreachable(`Gave up waiting for ${what}`);
  }
}
