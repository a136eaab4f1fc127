import { recipeFor, type VrchatOptions, vrchatOptions } from '../../capture/vrchat/options.ts';
import type { OutputDescriptor } from '../../core/descriptors.ts';

/** The capture is held whole, and three times over while it is fitted. A small file can hold many splats. */
const GROWTH = { ply: 6, packed: 45 };
const MOST_BYTES = 6 * 2 ** 30;

export const vrchat: OutputDescriptor = {
  kinds: ['splats'],
  options: vrchatOptions,
  wantsGpu(given) {
    const options = given as VrchatOptions;
    return options.fit && options.platforms.some((platform) => recipeFor(platform, options).look === 'swatch');
  },
  memory: ({ name, bytes }) =>
    Math.min(MOST_BYTES, bytes * (/(?<!compressed)\.ply$/.test(name) ? GROWTH.ply : GROWTH.packed)),
  body: () => import('./build.ts'),
};
