import { buildKernels } from './build-kernels.ts';
import { bundle } from './bundle.ts';

await buildKernels();
await bundle();
