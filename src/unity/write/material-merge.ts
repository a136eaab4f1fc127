import { AssetError } from '../../core/errors.ts';
import type { Color } from '../../data/model/color.ts';
import { formatColor, formatTextureSlot, type Material } from './material.ts';
import { type Field, fieldOf, fieldsOf, itemsOf, SavedMaterial, textOf } from './saved-material.ts';
import { formatFloat, formatList, formatName, formatReference, type Reference } from './syntax.ts';
import { refuseUnmergeable } from './unmergeable.ts';

export interface MaterialMerge {
  /** The file's name, for messages. */
  file: string;
  text: string;
  /** What was generated last time, if that is known. */
  base: Material | undefined;
  next: Material;
  dataProperties: string[];
}

/** How one type of value is compared and written. Values are equal when their `identity` is. */
interface ValueType<Value> {
  identity(value: Value): string;
  savedIdentity(node: unknown): string;
  format(value: Value): string;
}

const savedFloat = (node: unknown): number => Number(textOf(node));

const FLOAT: ValueType<number> = {
  identity: formatFloat,
  savedIdentity: (node) => formatFloat(savedFloat(node)),
  format: (value) => ` ${formatFloat(value)}`,
};

const NAME: ValueType<string> = {
  identity: (name) => name,
  savedIdentity: textOf,
  format: (name) => ` ${formatName(name)}`,
};

const COLOR: ValueType<Color> = {
  identity: formatColor,
  savedIdentity: (node) =>
    formatColor([...'rgba'].map((channel) => savedFloat(fieldOf(node, channel)?.value)) as Color),
  format: (color) => ` ${formatColor(color)}`,
};

const REFERENCE: ValueType<Reference | null> = {
  identity: (reference) => `${reference?.fileID ?? 0} ${reference?.guid ?? ''}`,
  savedIdentity: (node) => `${textOf(fieldOf(node, 'fileID')?.value)} ${textOf(fieldOf(node, 'guid')?.value)}`,
  format: (reference) => ` ${formatReference(reference)}`,
};

/** Whether the new value replaces the saved one. Undefined stands for a property that is not there. */
function takesNext(
  saved: string | undefined,
  base: string | undefined,
  next: string | undefined,
  isData: boolean,
): boolean {
  return saved !== next && (isData || saved === base);
}

function mergeField<Value>(
  saved: SavedMaterial,
  key: string,
  type: ValueType<Value>,
  base: Value | undefined,
  next: Value,
): void {
  const field = fieldOf(saved.root, key);
  if (!field || base === undefined) return;
  if (takesNext(type.savedIdentity(field.value), type.identity(base), type.identity(next), false)) {
    saved.set(field, type.format(next));
  }
}

interface PropertyList<Value> {
  key: string;
  type: ValueType<Value>;
  valuesOf(material: Material): Record<string, Value>;
  /** The part of a saved property that holds its value. */
  valueField(property: Field): Field;
  formatProperty(value: Value): string;
}

const plainList = <Value>(
  key: string,
  type: ValueType<Value>,
  valuesOf: PropertyList<Value>['valuesOf'],
): PropertyList<Value> => ({
  key,
  type,
  valuesOf,
  valueField: (property) => property,
  formatProperty: type.format,
});

const TEXTURES: PropertyList<Reference | null> = {
  ...plainList('m_TexEnvs', REFERENCE, (material) => material.textures),
  valueField: (property) => fieldOf(property.value, 'm_Texture') ?? property,
  formatProperty: formatTextureSlot,
};

function mergeProperties<Value>(saved: SavedMaterial, list: PropertyList<Value>, merge: MaterialMerge): void {
  const listField = fieldOf(fieldOf(saved.root, 'm_SavedProperties')?.value, list.key);
  if (!listField) return;
  const items = itemsOf(listField.value).map((node) => ({ node, name: textOf(fieldsOf(node)[0]?.key) }));
  const base = merge.base ? list.valuesOf(merge.base) : {};
  const next = list.valuesOf(merge.next);
  const identityIn = (values: Record<string, Value>, name: string): string | undefined =>
    name in values ? list.type.identity(values[name]) : undefined;
  const added: string[] = [];
  const removed: string[] = [];

  for (const name of new Set([...Object.keys(next), ...Object.keys(base)])) {
    const [property] = fieldsOf(items.find((item) => item.name === name)?.node);
    const field: Field | undefined = property && list.valueField(property);
    const savedIdentity = field && list.type.savedIdentity(field.value);
    const isData = merge.dataProperties.includes(name);
    if (!takesNext(savedIdentity, identityIn(base, name), identityIn(next, name), isData)) continue;
    if (!field) added.push(name);
    else if (name in next) saved.set(field, list.type.format(next[name]));
    else removed.push(name);
  }
  if (added.length + removed.length === 0) return;

  const kept = items
    .map(({ name, node }) => ({ name, text: saved.take(node) }))
    .filter(({ name }) => !removed.includes(name));
  const texts = [...kept.map(({ text }) => text), ...added.map((name) => `${name}:${list.formatProperty(next[name])}`)];
  const byName = (text: string): string => text.slice(0, text.indexOf(':'));
  texts.sort((first, second) => (byName(first) < byName(second) ? -1 : 1));
  saved.set(listField, formatList(texts, saved.indentOf(listField)));
}

function mergeKeywords(saved: SavedMaterial, { base, next, dataProperties }: MaterialMerge): void {
  // Unity 2019 keeps one string. Later versions move keywords that the shader lacks to the second list.
  const oneString = fieldOf(saved.root, 'm_ShaderKeywords');
  const fields = oneString
    ? [oneString]
    : ['m_ValidKeywords', 'm_InvalidKeywords'].flatMap((key) => fieldOf(saved.root, key) ?? []);
  const lists = fields.map(({ value }) =>
    oneString ? (textOf(value).match(/\S+/g) ?? []) : itemsOf(value).map(textOf),
  );
  const enabled = lists.flat();
  // Where the file differs from the base, someone changed it, and a switch has only one other state.
  const follows = (keyword: string): boolean =>
    dataProperties.includes(keyword) ||
    (base !== undefined && base.keywords.includes(keyword) === enabled.includes(keyword));
  const added = next.keywords.filter((keyword) => !enabled.includes(keyword) && follows(keyword));

  for (const [index, field] of fields.entries()) {
    const kept = lists[index].filter((keyword) => next.keywords.includes(keyword) || !follows(keyword));
    const keywords = index === 0 ? [...kept, ...added] : kept;
    if (keywords.join() === lists[index].join()) continue;
    keywords.sort();
    saved.set(field, oneString ? ` ${keywords.join(' ')}` : formatList(keywords, saved.indentOf(field)));
  }
}

/**
 * A three-way merge into a saved material: a value follows `next` where it describes the data, or where the file
 * still has the base's. All else keeps its bytes. Null if the text is no material.
 */
export function mergeMaterial(merge: MaterialMerge): string | null {
  const { file, text, base, next } = merge;
  refuseUnmergeable('material', file, text);
  const saved = SavedMaterial.parse(text);
  // A file that runs to its last list was not cut short: it has a slip in it, and someone's edits too.
  if (!saved && /^\s*m_Colors:/m.test(text)) {
    throw new AssetError(
      'unreadable-material',
      `${file} is not valid YAML, so the changes in it cannot be kept. Mend it, or delete it.`,
    );
  }
  if (!saved) return null;
  mergeField(saved, 'm_Name', NAME, base?.name, next.name);
  mergeField(saved, 'm_Shader', REFERENCE, base?.shader, next.shader);
  mergeField(saved, 'm_CustomRenderQueue', FLOAT, base?.renderQueue, next.renderQueue);
  mergeKeywords(saved, merge);
  mergeProperties(saved, TEXTURES, merge);
  mergeProperties(
    saved,
    plainList('m_Floats', FLOAT, (material) => material.floats),
    merge,
  );
  mergeProperties(
    saved,
    plainList('m_Colors', COLOR, (material) => material.colors),
    merge,
  );
  return saved.toString();
}
