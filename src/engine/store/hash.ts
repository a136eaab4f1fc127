import type { xxh3 } from '@node-rs/xxhash';
import { loadXxhash } from '../../core/native.ts';

export type Hasher = InstanceType<typeof xxh3.Xxh3>;

export const createHasher = (): Hasher => loadXxhash().xxh3.Xxh3.withSeed();

export const digestOf = (hasher: Hasher): string => hasher.digest().toString(16);

/** 32 hex digits. Unity GUIDs and shards come from this, so it must never change. */
export const hashText = (text: string): string => loadXxhash().xxh3.xxh128(text).toString(16).padStart(32, '0');
