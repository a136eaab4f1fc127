import { availableParallelism } from 'node:os';
import bytes from 'bytes';
import { messageOf } from '../../core/errors.ts';
import { loadXxhash, missingLibrary } from '../../core/native.ts';
import { defaultMemoryBudget } from '../../engine/memory.ts';
import { loadSharp } from '../../formats/image/sharp.ts';
import { openMeshKernels } from '../../kernels/mesh.ts';
import { describeAdapter } from '../../render/gpu/doctor.ts';

const LEAST_NODE = '20.19';

function checkNode(): string {
  const { node } = process.versions;
  if (node.localeCompare(LEAST_NODE, 'en', { numeric: true }) < 0) {
    throw new Error(`${node} is too old. Install Node ${LEAST_NODE} or later.`);
  }
  return `${node} on ${process.platform} ${process.arch}`;
}

function checkSimd(): string {
  try {
    using _ = openMeshKernels(0);
    return 'the WebAssembly kernels load';
  } catch (error) {
    throw new Error(
      `The kernels do not load (${messageOf(error)}). They need an arm64 processor, or x86-64 with SSE4.1.`,
    );
  }
}

function checkNativeLibraries(): string {
  loadXxhash();
  try {
    loadSharp();
  } catch (error) {
    throw missingLibrary('The sharp library', error);
  }
  return 'sharp and xxhash load';
}

const CHECKS: Record<string, () => string | Promise<string>> = {
  Node: checkNode,
  SIMD: checkSimd,
  Libraries: checkNativeLibraries,
  'GPU adapter': describeAdapter,
  Defaults: () => `${availableParallelism()} workers, ${bytes(defaultMemoryBudget(), { decimalPlaces: 1 })} of memory`,
};

export async function execute(): Promise<number> {
  let code = 0;
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      console.log(`ok      ${name}: ${await check()}`);
    } catch (error) {
      console.log(`FAILED  ${name}: ${messageOf(error)}`);
      code = 1;
    }
  }
  return code;
}
