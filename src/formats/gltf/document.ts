import type { GLTF } from '@gltf-transform/core';
import { AssetError, messageOf } from '../../core/errors.ts';

const CHUNK_HEADER_BYTES = 8;
const FIRST_CHUNK = 12;
const BINARY_CHUNK = 0x004e4942;

export function damaged(cause: string): AssetError {
  return new AssetError('bad-gltf', `The glTF is damaged: ${cause}. Export or download it again.`);
}

/** Runs `work` on JSON that may have any shape, where a wrong one shows as a TypeError or a RangeError. */
export function readingJson<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof AssetError ? error : damaged(`its JSON does not follow the format (${messageOf(error)})`);
  }
}

/** The entry that an index in the JSON refers to. */
export function entryOf<Entry>(list: Entry[] | undefined, index: number | undefined, what: string): Entry {
  const entry = typeof index === 'number' ? list?.[index] : undefined;
  if (entry === undefined || entry === null) throw damaged(`it refers to ${what} ${index}, which is not there`);
  return entry;
}

/** A count, an offset or a length. */
export function wholeOf(value: unknown, what: string): number {
  if (!Number.isSafeInteger(value) || (value as number) < 0) throw damaged(`${what} is not a whole number`);
  return value as number;
}

/** A vector of the same length as `fallback`, which stands in where it is absent. */
export function numbersOf<Numbers extends number[]>(
  value: number[] | undefined,
  fallback: Numbers,
  what: string,
): Numbers {
  if (value === undefined) return fallback;
  if (value.length !== fallback.length || !value.every(Number.isFinite)) {
    throw damaged(`${what} is not ${fallback.length} numbers`);
  }
  return value as Numbers;
}

export const numberOr = (value: unknown, fallback: number): number =>
  Number.isFinite(value) ? (value as number) : fallback;

export const nameOf = (entry: { name?: unknown }, fallback: string): string =>
  typeof entry.name === 'string' && entry.name !== '' ? entry.name : fallback;

export const extensionOf = <Fields>(owner: GLTF.IProperty | undefined, name: string): Fields | undefined =>
  owner?.extensions?.[name] as Fields | undefined;

/** The bytes of a `data:` URI, or null for any other. */
export function inlineBytes(uri: string): Buffer | null {
  return uri.startsWith('data:') ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64') : null;
}

/** The paths that a URI may mean. Some exporters forget to escape them. */
export function pathsOf(uri: string): string[] {
  const unescaped = process.getBuiltinModule('node:querystring').unescape(uri);
  return [...new Set([unescaped, uri])];
}

const unsupportedVersion = (version: string): AssetError =>
  new AssetError('unsupported-version', `Its glTF version is ${version}. Export it as glTF 2.0.`);

function splitGlb(bytes: Buffer): { text: Buffer; binary?: Buffer } {
  // Version 1 lays its chunks out differently, and would look cut short.
  if (bytes[4] === 1) throw unsupportedVersion('1.0');
  const chunkAt = (start: number): Buffer => {
    const body = start + CHUNK_HEADER_BYTES;
    const end = body <= bytes.length ? body + bytes.readUInt32LE(start) : body;
    if (end <= bytes.length) return bytes.subarray(body, end);
    throw new AssetError('truncated', `It ends after ${bytes.length} of ${end} bytes. Export or download it again.`);
  };
  const text = chunkAt(FIRST_CHUNK);
  const next = FIRST_CHUNK + CHUNK_HEADER_BYTES + text.length;
  if (next >= bytes.readUInt32LE(8)) return { text };
  const binary = chunkAt(next);
  return bytes.readUInt32LE(next + 4) === BINARY_CHUNK ? { text, binary } : { text };
}

/** The JSON of a `.gltf`, or the JSON and the binary chunk of a GLB. */
export function openDocument(bytes: Buffer): { json: GLTF.IGLTF; format: string; binary?: Buffer } {
  const isGlb = bytes.toString('latin1', 0, 4) === 'glTF';
  const { text, binary } = isGlb ? splitGlb(bytes) : { text: bytes, binary: undefined };
  let json: GLTF.IGLTF;
  try {
    // Some exporters pad the chunk with zeros instead of spaces.
    json = JSON.parse(new TextDecoder().decode(text.subarray(0, text.findLastIndex((byte) => byte !== 0) + 1)));
  } catch (error) {
    throw damaged(`its JSON cannot be read (${messageOf(error)})`);
  }
  const version = readingJson(() => String(json?.asset?.version));
  if (!version.startsWith('2')) throw unsupportedVersion(version);
  const { minVersion = '2.0' } = json.asset;
  if (Number(minVersion) > 2) throw unsupportedVersion(`at least ${minVersion}`);
  const isVrm = extensionOf(json, 'VRM') ?? extensionOf(json, 'VRMC_vrm');
  return { json, binary, format: isVrm ? 'vrm' : isGlb ? 'glb' : 'gltf' };
}
