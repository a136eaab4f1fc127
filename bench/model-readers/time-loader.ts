// Usage: time-loader.ts FILE ROUNDS [FOLDER OF THE three PACKAGE]. Prints CPU milliseconds as JSON.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { distFile } from '../../src/core/dist.ts';

/** A slow loader gets fewer rounds. */
const MAX_MILLISECONDS = 3000;

const [path, rounds, threeFolder] = process.argv.slice(2);
const bytes = readFileSync(path);
const isObj = path.endsWith('.obj');

async function ownLoader(): Promise<() => unknown> {
  const { decodeFbx, decodeObj } = await import(pathToFileURL(distFile('index.js')).href);
  return () => (isObj ? decodeObj(bytes) : decodeFbx(bytes));
}

async function threeLoader(): Promise<() => unknown> {
  const three = (file: string): string => pathToFileURL(join(threeFolder, file)).href;
  const { Texture, TextureLoader } = await import(three('build/three.module.js'));
  // Neither side decodes images.
  TextureLoader.prototype.load = (): unknown => new Texture();
  Object.assign(globalThis, { window: { URL: { createObjectURL: (): string => '' } } });
  console.warn = (): void => {};
  const { OBJLoader, FBXLoader } = await import(three(`examples/jsm/loaders/${isObj ? 'OBJ' : 'FBX'}Loader.js`));
  const { buffer } = new Uint8Array(bytes);
  return () => (isObj ? new OBJLoader().parse(bytes.toString()) : new FBXLoader().parse(buffer, ''));
}

const load = await (threeFolder ? threeLoader() : ownLoader());
// CPU time counts every thread, so let the work that the imports started end.
await setTimeout(100);
const times: number[] = [];
for (let spent = 0; times.length < Number(rounds) && (spent < MAX_MILLISECONDS || times.length < 4); ) {
  const before = process.cpuUsage();
  load();
  const { user, system } = process.cpuUsage(before);
  times.push((user + system) / 1000);
  spent += (user + system) / 1000;
}
const later = times.slice(1).sort((first, second) => first - second);
console.log(JSON.stringify({ first: times[0], later: later[later.length >> 1] }));
