import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type * as App from '../src/cli/launch/app.ts';
import { parseCommandLine } from '../src/cli/parse.ts';
import { sampleCapturePly } from '../src/cli/samples/capture.ts';
import { type Cache, cachePath, loadApp } from '../src/engine/start-up/bytecode.ts';

// V8 compiles a function when it is first called, so each cache holds what has run up to its end.
const WARM_UP: [Cache, string[]][] = [
  ['tasks', ['convert a.ply --to slapsplat,quads,ply,splat --set slapsplat.sh=true']],
  ['manifest', ['run vrkiln.yaml', 'run vrkiln.yaml']],
];

/** Runs the bundled program briefly, and saves its bytecode for `loadApp`. */
export async function cacheBytecode(): Promise<void> {
  const [home, dist] = [process.cwd(), resolve('dist')];
  const { app, script } = loadApp<typeof App>(dist, 'tasks', createRequire(join(dist, 'app.cjs')));
  const { executeCommand } = await app.importCli();
  const folder = mkdtempSync(join(tmpdir(), 'vrkiln-build-'));
  const { write } = process.stderr;
  try {
    process.chdir(folder);
    process.stderr.write = () => true;
    writeFileSync('a.ply', sampleCapturePly(3000));
    writeFileSync(
      'vrkiln.yaml',
      '# A job\njobs:\n  a:\n    splats: ["*.{ply,spz}"]\n    outputs: { slapsplat: { sh: false }, quads: {} }\n',
    );
    for (const [cache, commands] of WARM_UP) {
      for (const command of commands) {
        const line = await parseCommandLine(command.split(' '));
        if (!line || (await executeCommand(line)) !== 0) throw new Error(`The built "vrkiln ${command}" failed.`);
      }
      writeFileSync(cachePath(dist, cache), script.createCachedData());
    }
  } finally {
    process.stderr.write = write;
    process.chdir(home);
    rmSync(folder, { recursive: true, force: true });
  }
}
