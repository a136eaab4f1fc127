import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The CommonJS bundles are told their folder, since resolving it would load Node's ES module resolver. */
let dist = (import.meta as { dist?: string }).dist;

/** The path of a built file, whether the caller runs from `src` or from `dist`. */
export function distFile(name: string): string {
  dist ??= join(dirname(createRequire(import.meta.url).resolve('#package.json')), 'dist');
  return join(dist, name);
}
