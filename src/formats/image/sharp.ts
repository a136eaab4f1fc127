import { createRequire } from 'node:module';
import type Sharp from 'sharp';

let loaded: typeof Sharp | undefined;

/** The image library, loaded at its first use. `require` takes half as long as `import` does. */
export function loadSharp(): typeof Sharp {
  if (loaded) return loaded;
  loaded = createRequire(import.meta.url)('sharp') as typeof Sharp;
  // Each image is read once, and the workers already fill the cores.
  loaded.cache(false);
  loaded.concurrency(1);
  return loaded;
}
