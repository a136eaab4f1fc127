import { parseDocument } from '../../formats/unity-yaml/documents.ts';
import { listOf, mapOf, pairsOf, textOf, type UnityMap, type UnityValue } from '../../formats/unity-yaml/values.ts';
import { CLASS } from '../project/components.ts';
import { type AssetLink, isBuiltIn, linkOf, type UnityProject } from '../project/project.ts';

const MOST_PARENTS = 32;

/** A material's stored values, over those that it inherits as a variant. */
export interface SavedMaterial {
  fields: UnityMap;
  shader: AssetLink | null;
  keywords: Set<string>;
  tags: UnityMap;
  numbers: Map<string, UnityValue>;
  colors: Map<string, UnityValue>;
  textures: Map<string, { slot: UnityMap; link: AssetLink | null }>;
}

function namedValues(field: UnityValue | undefined): [string, UnityValue][] {
  return pairsOf(field).map(([key, value]) => [textOf(mapOf(key).name ?? key), value]);
}

/** Null where the file has no such material. */
export function readSavedMaterial(
  path: string,
  fileId: string,
  project: UnityProject,
  depth = 0,
): SavedMaterial | null {
  const document = project.documentsOf(path).get(fileId);
  if (document?.classId !== CLASS.material) return null;
  const fields = parseDocument(document);
  const parentLink = depth < MOST_PARENTS ? linkOf(fields.m_Parent, path) : null;
  const parentPath =
    parentLink && !isBuiltIn(parentLink) && project.locate(parentLink, 'material', textOf(fields.m_Name));
  const parent =
    parentLink && parentPath && /\.(mat|asset)$/i.test(parentPath)
      ? readSavedMaterial(parentPath, parentLink.fileId, project, depth + 1)
      : null;
  const saved = mapOf(fields.m_SavedProperties);
  const textures = namedValues(saved.m_TexEnvs).map(([name, value]) => {
    const slot = mapOf(value);
    return [name, { slot, link: linkOf(slot.m_Texture, path) }] as const;
  });
  const keywords = [fields.m_ShaderKeywords, fields.m_ValidKeywords].flatMap((field) => [field, ...listOf(field)]);
  return {
    fields,
    shader: linkOf(fields.m_Shader, path) ?? parent?.shader ?? null,
    keywords: new Set(keywords.flatMap((field) => textOf(field).split(/\s+/))),
    tags: { ...parent?.tags, ...mapOf(fields.stringTagMap) },
    numbers: new Map([...(parent?.numbers ?? []), ...namedValues(saved.m_Floats), ...namedValues(saved.m_Ints)]),
    colors: new Map([...(parent?.colors ?? []), ...namedValues(saved.m_Colors)]),
    textures: new Map([...(parent?.textures ?? []), ...textures]),
  };
}
