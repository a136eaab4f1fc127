import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { fileId, isGeneratedFileId } from './components.ts';
import { formatPrefab, itemsOf, linksIn, meaningOf, parsePrefab, type SavedObject } from './saved-prefab.ts';
import { formatList, formatVector } from './syntax.ts';
import { refuseUnmergeable } from './unmergeable.ts';

export interface PrefabMerge {
  /** The file's name, for messages. */
  file: string;
  text: string;
  /** The text that was generated last time, if that is known. */
  base: string | undefined;
  next: string;
}

type Objects = Map<string, SavedObject>;

const ROOT_OBJECT = String(fileId('GameObject', 0));
const ROOT_TRANSFORM = String(fileId('Transform', 0));
/** The lists that hold a prefab together. They name every object of theirs that exists, and no other. */
const STRUCTURE = ['m_Component', 'm_Children'];
/** With no base to compare with, these are taken to be as they were generated, except in the root's Transform. */
const DATA_FIELDS = ['m_LocalPosition', 'm_LocalRotation', 'm_LocalScale', 'm_Mesh', 'm_Materials', 'm_LODs'];

const isSame = (a: string | undefined, b: string | undefined): boolean => meaningOf(a) === meaningOf(b);

const listOf = (items: string[]): string => `${formatList(items, '  ')}\n`;

const vectorOf = (value: string): number[] =>
  [...value.matchAll(/[xyz]:\s+([^,}\s]+)/g)].map(([, axis]) => Number(axis));

/** A part's place and size come from the data, so a change to them is kept as an offset or a factor. */
const ADJUSTED: Record<string, (saved: number, base: number, next: number) => number> = {
  m_LocalPosition: (saved, base, next) => next + (saved - base),
  m_LocalScale: (saved, base, next) => next * (saved / base),
};

/** A slot that someone filled with another value keeps it, wherever it moves. Added and removed items stay so. */
function mergeItems(saved: string[], base: string[], next: string[]): string[] {
  const among = (items: string[], item: string): number => items.findIndex((other) => isSame(other, item));
  if (saved.length === base.length) return next.map((item) => saved[among(base, item)] ?? item);
  return [
    ...next.filter((item) => among(saved, item) >= 0 || among(base, item) < 0),
    ...saved.filter((item) => among(base, item) < 0 && among(next, item) < 0),
  ];
}

function mergeValue(key: string, saved: string, base: string, next: string): string {
  if (isSame(base, next) || isSame(saved, next)) return saved;
  if (isSame(saved, base)) return next;
  if (Object.hasOwn(ADJUSTED, key)) {
    const [mine, before, after] = [saved, base, next].map(vectorOf);
    const vector = after.map((axis, at) => ADJUSTED[key](mine[at], before[at], axis));
    return vector.every(Number.isFinite) ? ` ${formatVector(vector as Vec3)}\n` : next;
  }
  const [mine, before, after] = [saved, base, next].map(itemsOf);
  return mine && before && after ? listOf(mergeItems(mine, before, after)) : saved;
}

/** The best guess at what was generated: the objects with vrkiln's ids, with the data that they hold now. */
function guessBase(saved: Objects, next: Objects): Objects {
  const generated = [...saved].filter(([id, { classId }]) => isGeneratedFileId(classId, id));
  return new Map(
    generated.map(([id, object]) => {
      const data = [...object.fields].filter(([key]) => id !== ROOT_TRANSFORM && DATA_FIELDS.includes(key));
      return [id, { ...object, fields: new Map([...(next.get(id)?.fields ?? []), ...data]) }];
    }),
  );
}

/** The objects that cannot exist without this one: a component's GameObject, and a Transform's parent. */
const holdersOf = ({ fields }: SavedObject): string[] =>
  linksIn(`${fields.get('m_GameObject')}${fields.get('m_Father')}`);

/** Drops the objects that are no longer generated, except those on which someone has hung something. */
function dropRetired(saved: Objects, base: Objects, next: Objects): void {
  const added = [...saved].filter(([id]) => !base.has(id) && !next.has(id)).map(([, object]) => object);
  // A nested prefab names its parent within a field.
  const needed = new Set(
    added.flatMap((object) => [...holdersOf(object), ...linksIn(object.fields.get('m_Modification'))]),
  );
  for (const id of needed) {
    const object = saved.get(id);
    if (!object) continue;
    for (const other of [...holdersOf(object), ...linksIn(object.fields.get('m_Component')).slice(0, 1)])
      needed.add(other);
  }
  for (const id of base.keys()) if (!next.has(id) && !needed.has(id)) saved.delete(id);
}

/** Adds the newly generated objects, except where someone has deleted what would hold them. */
function addNew(saved: Objects, base: Objects, next: Objects): void {
  for (const [id, object] of next) {
    if (!base.has(id) && !saved.has(id) && holdersOf(object).every((holder) => saved.has(holder)))
      saved.set(id, object);
  }
}

function mendStructure(saved: Objects, had: Set<string>, next: Objects): void {
  for (const [id, { fields }] of saved) {
    for (const key of STRUCTURE) {
      const items = itemsOf(fields.get(key) ?? '');
      if (!items) continue;
      const kept = items.filter((item) => linksIn(item).every((link) => saved.has(link) || !had.has(link)));
      const isNew = (item: string): boolean => linksIn(item).every((link) => saved.has(link) && !had.has(link));
      const added = (itemsOf(next.get(id)?.fields.get(key) ?? '') ?? []).filter(
        (item) => isNew(item) && !kept.includes(item),
      );
      if (added.length > 0 || kept.length < items.length) fields.set(key, listOf([...kept, ...added]));
    }
  }
}

/**
 * A three-way merge into a saved prefab: a field follows `next` where the file still has the base's value, and
 * all that someone added, changed or deleted stays so. Null if the text is no whole prefab of vrkiln's.
 */
export function mergePrefab({ file, text, base: baseText, next: nextText }: PrefabMerge): string | null {
  refuseUnmergeable('prefab', file, text);
  const plain = text.replaceAll('\r\n', '\n');
  const prefab = parsePrefab(plain.endsWith('\n') ? plain : `${plain}\n`);
  const [saved, next] = [prefab.objects, parsePrefab(nextText).objects];
  const isCutShort = baseText !== undefined && baseText.length > plain.length && baseText.startsWith(plain);
  const hasRoot = saved.has(ROOT_OBJECT) && saved.has(ROOT_TRANSFORM);
  if (!hasRoot && !isCutShort && baseText !== undefined && saved.size > 0) {
    throw new AssetError('foreign-file', `Another prefab has been saved over ${file}. Rename it, or delete it.`);
  }
  if (isCutShort || !hasRoot) return null;
  const base = baseText === undefined ? guessBase(saved, next) : parsePrefab(baseText).objects;

  for (const [id, { fields }] of saved) {
    for (const [key, value] of fields) {
      const [before, after] = [base, next].map((objects) => objects.get(id)?.fields.get(key));
      if (before && after && !STRUCTURE.includes(key)) fields.set(key, mergeValue(key, value, before, after));
    }
  }
  const had = new Set(saved.keys());
  dropRetired(saved, base, next);
  addNew(saved, base, next);
  mendStructure(saved, had, next);
  const merged = formatPrefab(prefab);
  return plain === text ? merged : merged.replaceAll('\n', '\r\n');
}
