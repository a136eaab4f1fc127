import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/**
 * A bundle in `dist`, and after a dot which of its saved bytecodes to take. Loading bytecode takes time too, so only
 * `run` takes that of the manifest's parser.
 */
export type Cache = 'command-line' | 'app.tasks' | 'app.manifest';

/** V8's bytecode suits only the Node that made it. Any other Node just compiles the source. */
export const cachePath = (dist: string, cache: Cache): string =>
  join(dist, `${cache}.${process.version}-${process.platform}-${process.arch}.cache`);

/**
 * Loads a bundle with the bytecode that the build saved. Parsing and compiling would otherwise
 * add about 30 ms to each command and to each worker's start. `scripts/cache-bytecode.ts` saves it.
 */
export function loadBundle<Exports>(
  dist: string,
  cache: Cache,
  require: (name: string) => unknown,
): { exports: Exports; script: Script } {
  const filename = join(dist, `${cache.split('.')[0]}.cjs`);
  const cachedData = existsSync(cachePath(dist, cache)) ? readFileSync(cachePath(dist, cache)) : undefined;
  // The bundle is one function expression, in ASCII.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, require, filename, dist);
  return { exports: module.exports, script };
}
