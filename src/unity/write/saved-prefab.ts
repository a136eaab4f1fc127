import { formatFloat } from './syntax.ts';

/** One object of a prefab. Its fields stay the text that was saved, so whatever is not changed keeps its bytes. */
export interface SavedObject {
  classId: number;
  /** Up to the colon after its class. */
  opening: string;
  /** What follows each key's colon, to the end of its last line. */
  fields: Map<string, string>;
}

export interface SavedPrefab {
  header: string;
  /** By fileID. */
  objects: Map<string, SavedObject>;
}

const OPENING = /^--- !u!(\d+) &(-?\d+).*\n.*\n/;
const FIELD_START = /^ {2}([^\s:-][^:\n]*):/m;

/** An object that vrkiln cannot split into fields, or that repeats a key, is kept whole as its opening. */
function parseObject(text: string): [string, SavedObject] {
  const [opening = text, classId, id = text] = OPENING.exec(text) ?? [];
  const [lead, ...pieces] = text.slice(opening.length).split(FIELD_START);
  const fields = new Map<string, string>();
  for (let at = 0; at < pieces.length; at += 2) fields.set(pieces[at], pieces[at + 1]);
  const isSplit = fields.size * 2 === pieces.length;
  return [
    id,
    { classId: Number(classId), opening: isSplit ? opening + lead : text, fields: isSplit ? fields : new Map() },
  ];
}

/** The text must have plain line feeds, and end with one. */
export function parsePrefab(text: string): SavedPrefab {
  const [header, ...objects] = text.split(/^(?=--- )/m);
  return { header, objects: new Map(objects.map(parseObject)) };
}

export function formatPrefab({ header, objects }: SavedPrefab): string {
  const lines = [...objects.values()].flatMap(({ opening, fields }) => [
    opening,
    ...[...fields].map(([key, value]) => `  ${key}:${value}`),
  ]);
  return header + lines.join('');
}

/** A value whatever way Unity wrapped its lines and rounded its floats. */
export const meaningOf = (value: string | undefined): string | undefined =>
  value
    ?.replace(/\s+/g, ' ')
    .replace(/(?<=(?<!guid): )-?(\d+\.\d+(e[-+]?\d+)?|\d+e[-+]\d+|0)(?=[,} ])/gi, (float) => formatFloat(Number(float)))
    .trim();

/** Null if the value is no list. */
export function itemsOf(value: string): string[] | null {
  if (value.trim() === '[]') return [];
  const [lead, ...items] = value.trimEnd().split('\n  - ');
  return lead.trim() === '' && items.length > 0 ? items : null;
}

/** The objects of the same file that a value refers to. */
export const linksIn = (value = ''): string[] => [...value.matchAll(/\{fileID: (-?[1-9]\d*)\}/g)].map(([, id]) => id);
