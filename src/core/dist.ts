import { fileURLToPath } from 'node:url';

/** The path of a built file, whether the caller runs from `src` or from `dist`. */
export function distFile(name: string): string {
  return fileURLToPath(import.meta.resolve(`#dist/${name}`));
}
