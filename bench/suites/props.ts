import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { globSync } from 'tinyglobby';
import type { Report } from '../../src/core/report.ts';
import { inspect } from '../../src/engine/inspect.ts';
import { execute, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const MODELS = 50;
const TEXTURE_SIDE = 512;
/** Of 255, in any channel. */
const CLEAR_CHANGE = 32;

async function runManifest(folder: string, name: string, job: object): Promise<Report> {
  writeFileSync(join(folder, `${name}.yaml`), JSON.stringify({ out: name, jobs: { job } }));
  await execute(vrkiln('run', join(folder, `${name}.yaml`)));
  return JSON.parse(readFileSync(join(folder, name, 'report.json'), 'utf8'));
}

async function halves(models: string[]): Promise<Record<string, { maxTriangles: number }>> {
  const halved = async (path: string): Promise<number> => Math.floor(Number((await inspect(path)).triangles) / 2);
  return Object.fromEntries(
    await Promise.all(models.map(async (path) => [path, { maxTriangles: await halved(path) }])),
  );
}

async function changedShare(paths: string[]): Promise<number> {
  const [before, after] = await Promise.all(paths.map((path) => sharp(path).removeAlpha().raw().toBuffer()));
  let changed = 0;
  for (let at = 0; at < before.length; at += 3)
    if ([0, 1, 2].some((channel) => Math.abs(before[at + channel] - after[at + channel]) > CLEAR_CHANGE)) changed++;
  return (changed * 3) / before.length;
}

/** Each avatar's own picture, and that of its whole GLB, against that of its GLB at half the triangles with merged materials. */
async function measureLoss(models: string[], scratch: string): Promise<void> {
  await runManifest(scratch, 'whole', { models, outputs: ['glb', 'png'] });
  const { assets } = await runManifest(scratch, 'half', {
    models,
    mergeMaterials: true,
    outputs: ['glb', 'dmi'],
    overrides: await halves(models),
  });
  await runManifest(scratch, 'drawn', { models: 'half/job/*.glb', outputs: ['png'] });
  await runManifest(scratch, 'drawn-whole', { models: 'whole/job/*.glb', outputs: ['png'] });
  for (const { input, stats } of assets) {
    const name = basename(input);
    const { meshes, textures } = stats.dmi as { meshes: number; textures: number };
    const against = async (path: string): Promise<number> =>
      100 * (await changedShare([join(scratch, path), join(scratch, `drawn/job/${name}.glb.png`)]));
    const ofGlb = (await against(`drawn-whole/job/${name}.glb.png`)).toFixed(2);
    printFigure(
      `${name.slice(0, 36)}: ${meshes} meshes, ${textures} textures`,
      await against(`whole/job/${name}.png`),
      `% changed; ${ofGlb}% against its whole GLB`,
    );
  }
}

async function againstGltfTransform(peer: string, originals: string[], scratch: string): Promise<void> {
  mkdirSync(join(scratch, 'in'));
  const models = Array.from({ length: MODELS }, (_, index) => join(scratch, 'in', `${index}.glb`));
  for (const [index, path] of models.entries()) cpSync(originals[index % originals.length], path);
  const job = { models: 'in/*.glb', maxTexture: TEXTURE_SIDE, outputs: ['glb'], overrides: await halves(models) };
  const off = ['compress', 'flatten', 'instance', 'join', 'palette', 'prune', 'resample', 'sparse'].flatMap((step) => [
    `--${step}`,
    'false',
  ]);
  const flags = [
    ...off,
    '--simplify-ratio',
    '0.5',
    '--simplify-error',
    '1',
    '--texture-compress',
    'auto',
    '--texture-size',
    `${TEXTURE_SIDE}`,
  ];
  async function theirs(): Promise<void> {
    const waiting = models.values();
    async function lane(): Promise<void> {
      for (const path of waiting)
        await execute([process.execPath, peer, 'optimize', path, join(scratch, `peer-${basename(path)}`), ...flags]);
    }
    await Promise.all(Array.from({ length: availableParallelism() }, lane));
  }
  const reset = (): void => rmSync(join(scratch, 'ours'), { recursive: true, force: true });
  const times = await race({ ours: () => runManifest(scratch, 'ours', job), theirs }, { rounds: 1, reset });
  printFigure(`${MODELS} models to half their triangles and ${TEXTURE_SIDE}-pixel textures`, times.ours / 1000, 's');
  printFigure('  against glTF-Transform, a process for each core', times.theirs / times.ours, 'x');
  const trianglesIn = async (paths: string[]): Promise<number> =>
    (await Promise.all(paths.map((path) => inspect(path)))).reduce((sum, { triangles }) => sum + Number(triangles), 0);
  const distinct = models.slice(0, originals.length);
  const theirOwn = distinct.map((path) => join(scratch, `peer-${basename(path)}`));
  printFigure(
    '  of the triangles, glTF-Transform kept',
    (100 * (await trianglesIn(theirOwn))) / (await trianglesIn(distinct)),
    '%',
  );
}

export const suite: Suite = {
  options: { 'gltf-transform': "The path of @gltf-transform/cli's bin/cli.js" },
  async run({ options, shared, scratch }) {
    if (!shared) return console.log('  It needs the corpus in VRKILN_SHARED.');
    const find = (pattern: string): string[] =>
      globSync(pattern, { cwd: join(shared, 'corpus', 'avatars'), absolute: true }).sort();
    await measureLoss(find('**/*.{fbx,vrm,glb}'), scratch);
    const peer = options.gltfTransform;
    if (peer)
      await againstGltfTransform(
        peer,
        find('**/*.{vrm,glb}').filter((path) => !path.includes('isbinary')),
        scratch,
      );
    else console.log('  Give --gltf-transform to time it.');
  },
};
