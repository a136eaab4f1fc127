import type { xxh3 } from '@node-rs/xxhash';
import { loadXxhash } from '../../core/native.ts';

export type Hasher = InstanceType<typeof xxh3.Xxh3>;

/** Making one takes longer than hashing a small file. */
const idle: Hasher[] = [];

export const createHasher = (): Hasher => idle.pop() ?? loadXxhash().xxh3.Xxh3.withSeed();

/** This ends the caller's use of `hasher`. */
export function digestOf(hasher: Hasher): string {
  const digest = hasher.digest().toString(16);
  hasher.reset();
  idle.push(hasher);
  return digest;
}

/** 32 hex digits. Unity GUIDs and shards come from this, so it must never change. */
export const hashText = (text: string): string => loadXxhash().xxh3.xxh128(text).toString(16).padStart(32, '0');
