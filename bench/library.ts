import { linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleCapturePly } from '../src/cli/samples/capture.ts';

/** A manifest that makes slapsplat assets of `assets` captures, all links to one file. */
export function makeLibrary(folder: string, assets: number, splats: number): { manifest: string; clear(): void } {
  const [manifest, original] = [join(folder, 'vrkiln.yaml'), join(folder, 'original.ply')];
  mkdirSync(join(folder, 'captures'), { recursive: true });
  writeFileSync(manifest, 'jobs:\n  library:\n    splats: captures/*.ply\n    outputs: [slapsplat]\n');
  writeFileSync(original, sampleCapturePly(splats));
  for (let index = 0; index < assets; index++) linkSync(original, join(folder, 'captures', `${index}.ply`));
  return { manifest, clear: () => rmSync(join(folder, 'out'), { recursive: true, force: true }) };
}
