import type { Vec3 } from '../../core/geometry.ts';

export const FILE_HEADER = '%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n';

export const OBJECT_PREFIX = `  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}`;

/** Says that an asset's bytes are in the file itself. */
export const NO_STREAM_DATA = `  m_StreamData:
    serializedVersion: 2
    offset: 0
    size: 0
    path: 
`;

/** The fileID of the one object in each type of file. */
export const MAIN_FILE_IDS = { mesh: 4300000, texture: 2800000, material: 2100000, shader: 4800000 } as const;

/** An object in another file. `type` is 2 for an `.asset` or `.mat`, 3 for an imported file, 0 for a built-in. */
export interface Reference {
  fileID: number;
  guid: string;
  type: 0 | 2 | 3;
}

export function formatReference(reference: Reference | null): string {
  return reference ? `{fileID: ${reference.fileID}, guid: ${reference.guid}, type: ${reference.type}}` : '{fileID: 0}';
}

/** The fewest digits that read back as the same 32-bit float, as Unity writes them. */
export function formatFloat(value: number): string {
  const single = Math.fround(value);
  // Most are small whole numbers, and the search below is slow.
  if (Number.isInteger(single) && Math.abs(single) < 2 ** 24) return String(single);
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(single.toPrecision(digits));
    if (Math.fround(rounded) === single) return String(rounded);
  }
  return String(Number(single.toPrecision(9)));
}

export function formatVector([x, y, z]: Vec3): string {
  return `{x: ${formatFloat(x)}, y: ${formatFloat(y)}, z: ${formatFloat(z)}}`;
}

/** What follows a key's colon: `[]`, or a line for each item with its dash at the key's indent. */
export function formatList(items: string[], indent: string): string {
  return items.length === 0 ? ' []' : items.map((item) => `\n${indent}- ${item}`).join('');
}

const PLAIN_NAME = /^(?!(?:null|true|false|yes|no|on|off|y|n)$)[a-z_](?:[\w .()-]*[\w.()-])?$/i;

/** A name as a YAML string. Like Unity, it escapes all that is not printable ASCII. */
export function formatName(name: string): string {
  if (PLAIN_NAME.test(name)) return name;
  const escaped = name.replace(/["\\]/g, '\\$&').replace(/[^ -~]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
  });
  return `"${escaped}"`;
}
