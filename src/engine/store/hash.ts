import { xxh3 } from '@node-rs/xxhash';

export type Hasher = InstanceType<typeof xxh3.Xxh3>;

export const createHasher = (): Hasher => xxh3.Xxh3.withSeed();

export const digestOf = (hasher: Hasher): string => hasher.digest().toString(16);

/** 32 hex digits. Unity GUIDs and shards come from this, so it must never change. */
export const hashText = (text: string): string => xxh3.xxh128(text).toString(16).padStart(32, '0');
