import { open } from 'node:fs/promises';
import { xxh3 } from '@node-rs/xxhash';

const CHUNK_BYTES = 2 ** 20;

export type Hasher = InstanceType<typeof xxh3.Xxh3>;

export const createHasher = (): Hasher => xxh3.Xxh3.withSeed();

export const digestOf = (hasher: Hasher): string => hasher.digest().toString(16);

/** 32 hex digits. Unity GUIDs and shards come from this, so it must never change. */
export const hashText = (text: string): string => xxh3.xxh128(text).toString(16).padStart(32, '0');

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
