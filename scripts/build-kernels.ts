import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { globSync } from 'tinyglobby';

const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Compiles each `assembly/<name>/index.ts` that is out of date to `dist/kernels/<name>.wasm`. */
export async function buildKernels(): Promise<void> {
  for (const entry of globSync('assembly/*/index.ts')) {
    const folder = dirname(entry);
    const outFile = `dist/kernels/${basename(folder)}.wasm`;
    const sources = globSync([`${folder}/**`, 'assembly/common/**', 'asconfig.json']);
    if (modifiedAt(outFile) > Math.max(...sources.map(modifiedAt))) continue;
    const asc = await import('assemblyscript/asc');
    const { error, stderr } = await asc.main([entry, '--outFile', outFile]);
    if (error) throw new Error(`${entry} did not compile:\n${stderr.toString()}`);
  }
}
