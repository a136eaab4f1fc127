import { createWriteStream, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { createGzip, type Gzip } from 'node:zlib';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { pack } from 'tar-stream';
import { globSync } from 'tinyglobby';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { samplePixels, sampleTga } from '../../src/cli/samples/texture.ts';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { execute, peakMegabytes, printFigure, race, vrkiln } from '../measure.ts';
import type { Suite } from '../suite.ts';

const ZIPS = 300;
const MODEL_FOLDERS = 1000;
const SIDE = 1024;

function write(path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const pngOf = (side: number): Promise<Buffer> =>
  sharp(samplePixels(side), { raw: { width: side, height: side, channels: 3 } })
    .png()
    .toBuffer();

function packageOf({ files }: ProjectWriter): Gzip {
  const tar = pack();
  async function fill(): Promise<void> {
    for (const path of Object.keys(files).filter((name) => !name.endsWith('.meta'))) {
      const meta = String(files[`${path}.meta`]);
      for (const [name, data] of Object.entries({ asset: files[path], 'asset.meta': meta, pathname: path })) {
        await finished(tar.entry({ name: `${/guid: (\w+)/.exec(meta)?.[1]}/${name}` }, Buffer.from(data)), {
          readable: false,
        });
      }
    }
    tar.finalize();
  }
  void fill();
  return tar.pipe(createGzip({ level: 1 }));
}

/** An avatar that wears every one of its textures, half of them PNG and half TGA. */
async function timeLargePackage(scratch: string): Promise<void> {
  const [project, prefab] = [new ProjectWriter(), new SceneWriter()];
  const images = { png: await pngOf(SIDE), tga: sampleTga(SIDE, 'plain') };
  const { transform } = prefab.object('Avatar');
  for (let number = 0; number < 330; number++) {
    for (const [format, bytes] of Object.entries(images)) {
      const name = `${number}.${format}`;
      const materials = [project.material(name, [1, 1, 1, 1], { texture: project.add(name, bytes) })];
      prefab.object(name, { parent: transform, mesh: shape('cube'), materials });
    }
  }
  project.add('Avatar.prefab', String(prefab));
  const path = join(scratch, 'large.unitypackage');
  const file = createWriteStream(path);
  await pipeline(packageOf(project), file);
  const rank = vrkiln('inspect', path);
  const times = await race({ tar: () => execute(['tar', 'tzf', path]), rank: () => execute(rank) }, { rounds: 1 });
  printFigure(`ranking a package of ${Math.round(file.bytesWritten / 1e6)} MB`, times.rank, 'ms');
  printFigure('  against tar tzf (target: at most 2)', times.rank / times.tar, 'x its time');
  printFigure('  peak memory', await peakMegabytes(rank), 'MB');
}

async function timeCatalogue(scratch: string): Promise<void> {
  const project = new ProjectWriter();
  project.add('Avatar.fbx', await sampleAvatarFbx({ triangles: 20_000, blendShapes: 20, textureSize: SIDE }));
  const zip = zipSync({ 'Avatar/Avatar.unitypackage': await buffer(packageOf(project)) }, { level: 1 });
  for (let number = 0; number < ZIPS; number++) write(join(scratch, `${number}.zip`), zip);
  const jobs = { shop: { models: '*.zip', outputs: ['portrait', 'csv', 'atlas'] } };
  const run = vrkiln('run', write(join(scratch, 'jobs.yaml'), JSON.stringify({ jobs })));
  const start = performance.now();
  printFigure(`${ZIPS} zipped packages, peak memory (target: under 2000)`, await peakMegabytes(run), 'MB');
  printFigure('  each', (performance.now() - start) / ZIPS, 'ms');
  printFigure('  all, unchanged (target: under 1000)', (await race({ run: () => execute(run) })).run, 'ms');
  const writtenAt = (): Map<string, number> =>
    new Map(globSync('out/shop/*', { cwd: scratch }).map((file) => [file, statSync(join(scratch, file)).mtimeMs]));
  const before = writtenAt();
  write(join(scratch, 'new.zip'), zip);
  printFigure('  adding one', (await race({ run: () => execute(run) }, { rounds: 1 })).run, 'ms');
  const written = [...writtenAt()].filter(([file, time]) => before.get(file) !== time);
  console.log(`    It wrote ${written.map(([file]) => basename(file)).join(', ')}.`);
}

async function timeMissingTextures(scratch: string): Promise<void> {
  const png = await pngOf(16);
  const [all, half] = [1, 2].map((every) => {
    for (let number = 0; number < MODEL_FOLDERS; number++) {
      const folder = join(scratch, `${every}`, `${number}`);
      write(join(folder, 'a.obj'), 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n');
      write(join(folder, 'a.mtl'), 'newmtl a\nmap_Kd body.png');
      if (number % every === 0) write(join(folder, 'body.png'), png);
    }
    return vrkiln(
      'run',
      write(join(scratch, `${every}`, 'jobs.yaml'), 'jobs: { j: { models: "*/a.obj", outputs: glb } }'),
    );
  });
  for (const work of ['a build', 'a check']) {
    const times = await race({ all: () => execute(all), half: () => execute(half) }, { rounds: 1 });
    printFigure(
      `${work} of ${MODEL_FOLDERS} models, half of which lack a texture`,
      times.half / times.all,
      'x the time',
    );
  }
}

export const suite: Suite = {
  options: {},
  async run({ scratch }) {
    await timeLargePackage(scratch);
    await timeMissingTextures(join(scratch, 'models'));
    await timeCatalogue(join(scratch, 'shop'));
  },
};
