import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

let root: string | undefined;

/** The path of a built file, whether the caller runs from `src` or from `dist`. */
export function distFile(name: string): string {
  root ??= dirname(createRequire(import.meta.url).resolve('#package.json'));
  return join(root, 'dist', name);
}
