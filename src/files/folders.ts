import type { KindName } from '../core/descriptors.ts';

/** The entry that marks a folder as one input: an unbundled SOG, an unpacked sketch, a Unity project. */
const MARKERS: Record<string, KindName> = {
  'meta.json': 'splats',
  'lod-meta.json': 'splats',
  'data.sketch': 'trails',
  assets: 'worlds',
};

export function kindOfFolder(entryNames: string[]): KindName | undefined {
  const names = new Set(entryNames.map((name) => name.toLowerCase()));
  return Object.entries(MARKERS).find(([marker]) => names.has(marker))?.[1];
}

/** Whether a folder with these entries is an input of this kind, or of any kind. */
export function isFolderInput(kind: KindName | undefined, entryNames: string[]): boolean {
  const found = kindOfFolder(entryNames);
  return found !== undefined && (kind ?? found) === found;
}
