import type { Vec3 } from '../../core/geometry.ts';

/** Scalars stay text, so that fileIDs and GUIDs are exact. A very long one is a view of the file's bytes. */
export type UnityValue = string | Buffer | UnityValue[] | UnityMap;

export interface UnityMap {
  [key: string]: UnityValue | undefined;
}

/** `guid` is empty for an object in the same file. */
export interface Reference {
  fileId: string;
  guid: string;
}

// Unity gives a missing or mistyped field its default, and so does each of these.
type Field = UnityValue | undefined;

export function mapOf(field: Field): UnityMap {
  return typeof field === 'object' && !Array.isArray(field) && !Buffer.isBuffer(field) ? field : {};
}

export function listOf(field: Field): UnityValue[] {
  return Array.isArray(field) ? field : [];
}

export function textOf(field: Field): string {
  if (typeof field === 'string') return field;
  return Buffer.isBuffer(field) ? field.toString() : '';
}

/** A byte array's hex digits, still as ASCII. A long one is not copied. */
export function hexOf(field: Field): Buffer {
  return Buffer.isBuffer(field) ? field : Buffer.from(textOf(field), 'latin1');
}

export function numberOf(field: Field, fallback = 0): number {
  const number = typeof field === 'string' && field !== '' ? Number(field) : Number.NaN;
  return Number.isFinite(number) ? number : fallback;
}

export function flagOf(field: Field, fallback: boolean): boolean {
  return numberOf(field, fallback ? 1 : 0) !== 0;
}

export function vectorOf(field: Field, fallback = 0): Vec3 {
  const { x, y, z } = mapOf(field);
  return [numberOf(x, fallback), numberOf(y, fallback), numberOf(z, fallback)];
}

/** Null for `{fileID: 0}`. */
export function referenceOf(field: Field): Reference | null {
  const { fileID, guid } = mapOf(field);
  const fileId = textOf(fileID);
  return fileId === '' || fileId === '0' ? null : { fileId, guid: textOf(guid) };
}

/** The pairs of a serialised C++ map, in any of the layouts that Unity has written. */
export function pairsOf(field: Field): [key: UnityValue, value: UnityValue][] {
  const { data } = mapOf(field);
  const items = [data ?? field ?? []].flat();
  return items.flatMap((item): [UnityValue, UnityValue][] => {
    const pair = mapOf(item);
    if (pair.first !== undefined) return [[pair.first, pair.second ?? '']];
    return Object.entries(pair).map(([key, value]) => [key, value ?? '']);
  });
}
