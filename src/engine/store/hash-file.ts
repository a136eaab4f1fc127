import { open } from 'node:fs/promises';
import { createHasher, digestOf } from './hash.ts';

const CHUNK_BYTES = 2 ** 20;

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const file = await open(path);
  try {
    const hasher = createHasher();
    const chunk = Buffer.allocUnsafe(Math.min((await file.stat()).size + 1, CHUNK_BYTES));
    for (;;) {
      signal?.throwIfAborted();
      const { bytesRead } = await file.read(chunk);
      if (bytesRead === 0) return digestOf(hasher);
      hasher.update(chunk.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}
