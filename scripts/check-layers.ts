import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

/** The folders of `src`. Each imports only from itself and from the rows below its own. */
const LAYERS = [
  ['cli'],
  ['library'],
  ['engine'],
  ['ui'],
  ['kinds'],
  ['outputs'],
  ['export'],
  ['preview'],
  ['avatar', 'capture'],
  ['render', 'unity'],
  ['files'],
  ['formats'],
  ['data'],
  ['kernels'],
  ['core'],
];

const folderOf = (path: string): string => path.split('/')[1];
const rowOf = (path: string): number => LAYERS.findIndex((row) => row.includes(folderOf(path)));

const faults = globSync('src/*/**/*.ts').flatMap((file) => {
  if (rowOf(file) < 0) return [`${file} is in no layer.`];
  return [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)]
    .map(([, specifier]) => posix.join(posix.dirname(file), specifier))
    .filter((target) => folderOf(target) !== folderOf(file) && rowOf(target) <= rowOf(file))
    .map((target) => `${file} may not import ${target}.`);
});
for (const fault of faults) console.error(`${fault} See scripts/check-layers.ts.`);
process.exitCode = faults.length > 0 ? 1 : 0;
