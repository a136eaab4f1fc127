// Usage: time-loader.ts ROUNDS THREE FILE..., where THREE is the folder of the three package, or empty for vrkiln.
// Prints each file's median CPU milliseconds as JSON.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { distFile } from '../../src/core/dist.ts';

/** CPU time counts V8's compiler threads, so each file is first loaded for several turns of this length. */
const WARM_UP = { turns: 4, milliseconds: 250 };
/** A slow loader gets fewer rounds. */
const MAX_MILLISECONDS = 3000;

type Loader = (bytes: Uint8Array<ArrayBuffer>, isObj: boolean) => unknown;

const [rounds, threeFolder, ...paths] = process.argv.slice(2);

async function ownLoader(): Promise<Loader> {
  const { decodeFbx, decodeObj } = await import(pathToFileURL(distFile('index.js')).href);
  return (bytes, isObj) => (isObj ? decodeObj(bytes) : decodeFbx(bytes));
}

async function threeLoader(): Promise<Loader> {
  const three = (file: string): string => pathToFileURL(join(threeFolder, file)).href;
  const { Texture, TextureLoader } = await import(three('build/three.module.js'));
  // Neither side decodes images.
  TextureLoader.prototype.load = (): unknown => new Texture();
  Object.assign(globalThis, { window: { URL: { createObjectURL: (): string => '' } } });
  console.warn = (): void => {};
  const { OBJLoader } = await import(three('examples/jsm/loaders/OBJLoader.js'));
  const { FBXLoader } = await import(three('examples/jsm/loaders/FBXLoader.js'));
  return (bytes, isObj) =>
    isObj ? new OBJLoader().parse(new TextDecoder().decode(bytes)) : new FBXLoader().parse(bytes.buffer, '');
}

function medianTime(load: () => unknown): number {
  const times: number[] = [];
  for (let spent = 0; times.length < Number(rounds) && (spent < MAX_MILLISECONDS || times.length < 3); ) {
    const before = process.cpuUsage();
    load();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
    spent += (user + system) / 1000;
  }
  return times.sort((first, second) => first - second)[times.length >> 1];
}

const loader = await (threeFolder ? threeLoader() : ownLoader());
const loads = paths.map((path) => {
  const bytes = new Uint8Array(readFileSync(path));
  return () => loader(bytes, path.endsWith('.obj'));
});
for (let turn = 0; turn < WARM_UP.turns; turn++) {
  for (const load of loads)
    for (const end = performance.now() + WARM_UP.milliseconds; performance.now() < end; ) load();
}
console.log(JSON.stringify(loads.map(medianTime)));
