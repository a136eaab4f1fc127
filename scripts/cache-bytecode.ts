import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type * as App from '../src/cli/launch/app.ts';
import type * as Parser from '../src/cli/launch/command-line.ts';
import { sampleCapturePly } from '../src/cli/samples/capture.ts';
import { type Cache, cachePath, loadBundle } from '../src/engine/start-up/bytecode.ts';

// V8 compiles a function when it is first called, so each cache holds what has run up to its end.
const WARM_UP: [Cache, string[]][] = [
  ['app.tasks', ['convert a.ply --to slapsplat,quads,ply,splat --set slapsplat.sh=true']],
  ['app.manifest', ['run vrkiln.yaml', 'run vrkiln.yaml']],
];

/** Runs the bundled program briefly, and saves its bytecode for `loadBundle`. */
export async function cacheBytecode(): Promise<void> {
  const [home, dist] = [process.cwd(), resolve('dist')];
  const require = createRequire(join(dist, 'app.cjs'));
  const parser = loadBundle<typeof Parser>(dist, 'command-line', require);
  const app = loadBundle<typeof App>(dist, 'app.tasks', require);
  const { executeCommand } = await app.exports.importCli();
  const folder = mkdtempSync(join(tmpdir(), 'vrkiln-build-'));
  const { write } = process.stderr;
  try {
    process.chdir(folder);
    process.stderr.write = () => true;
    // Enough to be sampled, and read and written in several chunks.
    writeFileSync('a.ply', sampleCapturePly(10_000));
    writeFileSync(
      'vrkiln.yaml',
      '# A job\njobs:\n  a:\n    splats: ["*.{ply,spz}"]\n    outputs: { slapsplat: { sh: false }, quads: {} }\n',
    );
    for (const [cache, commands] of WARM_UP) {
      // A function that reaches V8's baseline compiler here would be sent to it at every start, which takes 2 ms.
      setFlagsFromString('--no-sparkplug');
      for (const command of commands) {
        const line = await parser.exports.readCommandLine(command.split(' '));
        if (typeof line === 'number' || (await executeCommand(line)) !== 0)
          throw new Error(`The built "vrkiln ${command}" failed.`);
      }
      // Bytecode is taken only under the flags that it was saved with.
      setFlagsFromString('--sparkplug');
      writeFileSync(cachePath(dist, cache), app.script.createCachedData());
    }
    writeFileSync(cachePath(dist, 'command-line'), parser.script.createCachedData());
  } finally {
    process.stderr.write = write;
    process.chdir(home);
    rmSync(folder, { recursive: true, force: true });
  }
}
