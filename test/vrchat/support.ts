import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

const sets = (settings) => Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

/** Converts `name` in a sandbox into its `out`, unfitted unless `options` say otherwise, and gives the asset's report. */
export async function convert(box, name, options = {}, { to = 'vrchat', job = { up: '-y' } } = {}) {
  const own = Object.entries({ fit: false, ...options }).map(([key, value]) => [`vrchat.${key}`, value]);
  const args = sets({ ...job, ...Object.fromEntries(own) });
  const { stdout, stderr } = await box.vrkiln('convert', name, '--to', to, '--out', 'out', '--json', ...args);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout).assets[0];
}

export async function built(files, options) {
  const box = sandbox(files);
  const assets = [];
  for (const name of Object.keys(files)) assets.push(await convert(box, name, options));
  for (const { error } of assets) assert.is(error, null);
  return { ...box, out: box.path('out'), stats: assets[0].stats };
}

export const pixelsOf = (path) => sharp(readFileSync(path)).removeAlpha().raw().toBuffer();

/** What `vrkiln render` shows of a file from an exact camera, on black. */
export async function preview(box, name, { eye, target, fov = 45, size }, ...more) {
  const camera = [`--eye=${eye}`, `--target=${target}`, `--fov=${fov}`];
  const picture = [`--width=${size}`, `--height=${size}`, '--background=#000000', '-o', 'preview.png'];
  const { code, stderr } = await box.vrkiln('render', name, ...camera, ...picture, ...more);
  assert.is(code, 0, stderr);
  return pixelsOf(box.path('preview.png'));
}

export const hasXz = !spawnSync('xz', ['--version']).error;

/** As Unity packs a world. */
export const lzmaSize = (input) =>
  spawnSync('xz', ['--format=lzma', '-5'], { input, maxBuffer: 2 ** 30 }).stdout.length;
