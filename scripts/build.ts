import { writeFileSync } from 'node:fs';
import { manifestJsonSchema } from '../src/engine/manifest/schema.ts';
import { buildKernels } from './build-kernels.ts';
import { bundle } from './bundle.ts';
import { cacheBytecode } from './cache-bytecode.ts';
import { fingerprints } from './fingerprints.ts';

await buildKernels();
const graph = await bundle();
writeFileSync('dist/fingerprints.json', JSON.stringify(fingerprints(graph), null, 2));
writeFileSync('dist/manifest.schema.json', JSON.stringify(manifestJsonSchema(), null, 2));
await cacheBytecode();
