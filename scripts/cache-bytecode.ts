import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseCommandLine } from '../src/cli/parse.ts';
import { cachePath, loadApp } from '../src/launch/load-app.ts';
import { sampleCapturePly } from '../src/samples/capture.ts';

// V8 compiles a function when it is first called, so the cache holds what these commands use.
const WARM_UP = [
  ['convert', 'a.ply', '--to', 'slapsplat,quads,ply,spz,splat', '--set', 'slapsplat.sh=true'],
  ['run', 'vrkiln.yaml'],
  ['run', 'vrkiln.yaml'],
];

/** Runs the bundled program briefly, and saves its bytecode for `loadApp`. */
export async function cacheBytecode(): Promise<void> {
  const [home, dist] = [process.cwd(), resolve('dist')];
  const { app, script } = loadApp(dist, createRequire(join(dist, 'app.cjs')));
  const { executeCommand } = await app.importCli();
  const folder = mkdtempSync(join(tmpdir(), 'vrkiln-build-'));
  const { write } = process.stderr;
  try {
    process.chdir(folder);
    process.stderr.write = () => true;
    writeFileSync('a.ply', sampleCapturePly(500));
    writeFileSync(
      'vrkiln.yaml',
      '# A job\njobs:\n  a:\n    splats: ["*.{ply,spz}"]\n    outputs: { slapsplat: { sh: false } }\n',
    );
    for (const args of WARM_UP) {
      const line = await parseCommandLine(args);
      if (!line || (await executeCommand(line)) !== 0) throw new Error(`The built "vrkiln ${args.join(' ')}" failed.`);
    }
  } finally {
    process.stderr.write = write;
    process.chdir(home);
    rmSync(folder, { recursive: true, force: true });
  }
  writeFileSync(cachePath(dist), script.createCachedData());
}
