import * as z from 'zod/mini';
import { slapsplatOptions } from '../../capture/slapsplat/options.ts';
import { MEGABYTE, type OutputDescriptor, type Workload } from '../../core/descriptors.ts';
import { option } from '../../core/options.ts';

const options = z
  .extend(slapsplatOptions, {
    fit: option(z.boolean(), false, 'Adjusts the swatches on the GPU until they look like the capture. Much slower.'),
  })
  .check(
    z.refine(({ fit, brush, style = brush ? 'brush' : 'swatch' }) => !fit || style === 'swatch', {
      path: ['fit'],
      message: 'shapes plain swatches. Leave out style and brush.',
    }),
  );

export type OutputOptions = z.output<typeof options>;

/** In both processes: the true pictures and the drivers, and what grows with the splats. */
const FIT_BYTES = 500 * MEGABYTE;
const FIT_BYTES_PER_SPLAT = 1800;

/** A plain PLY takes at least 56 bytes a splat, and the compressed formats about 16. */
function fitMemory({ name, bytes }: Workload): number {
  const isPlain = /(?<!\.compressed)\.ply$|\.glb$/.test(name);
  return FIT_BYTES + (FIT_BYTES_PER_SPLAT * bytes) / (isPlain ? 56 : 16);
}

export const slapsplat: OutputDescriptor = {
  kinds: ['splats'],
  options,
  wantsGpu: ({ fit }) => fit === true,
  needs: ({ sh, fit }) => (sh && !fit ? ['harmonics'] : []),
  memory: (workload, { fit }) => (fit ? fitMemory(workload) : 0),
  body: () => import('./build.ts'),
};
