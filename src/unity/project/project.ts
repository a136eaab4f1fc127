import { dirname } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError, type Diagnostic } from '../../core/errors.ts';
import { extensionOf } from '../../files/choose-format.ts';
import { PACKAGE_EXTENSION } from '../../formats/archive/signatures.ts';
import { parseUnityYaml, splitDocuments, type UnityDocument } from '../../formats/unity-yaml/documents.ts';
import { mapOf, referenceOf, textOf, type UnityMap, type UnityValue } from '../../formats/unity-yaml/values.ts';
import { projectFolders } from './project-folders.ts';

export type AssetKind = 'prefab' | 'mesh' | 'material' | 'texture';

/** A reference with the file that holds it, which is also its target where `guid` is empty. */
export interface AssetLink {
  guid: string;
  fileId: string;
  from: string;
}

const MOST_LISTED = 40;

export function linkOf(field: UnityValue | undefined, from: string): AssetLink | null {
  const reference = referenceOf(field);
  return reference && { guid: reference.guid, fileId: reference.fileId, from };
}

export const keyOf = ({ guid, fileId, from }: AssetLink): string => `${guid || from}:${fileId}`;

/** Unity's own meshes, materials and shaders. */
export const isBuiltIn = ({ guid }: AssetLink): boolean => /^0{16}[ef]0{15}$/.test(guid);

function byFileId(documents: UnityDocument[]): Map<string, UnityDocument> {
  const found = new Map<string, UnityDocument>();
  for (const document of documents) found.set(document.fileId, document);
  return found;
}

/** Finds a project's assets, and keeps account of those that are missing or cannot be read. */
export class UnityProject {
  #folders: string[] | undefined;
  readonly #importers = new Map<string, UnityMap>();
  readonly #paths = new Map<string, string | null>();
  readonly #isFile = new Map<string, boolean>();
  readonly #documents = new Map<string, Map<string, UnityDocument>>();
  readonly #missing = new Map<AssetKind, Map<string, string>>();
  readonly #unreadable = new Map<string, AssetError>();

  /** `folder` is any folder inside the project. */
  constructor(
    private readonly folder: string,
    readonly context: ReadContext,
  ) {}

  get folders(): string[] {
    this.#folders ??= projectFolders(this.folder, this.context);
    return this.#folders;
  }

  /**
   * The path that a GUID's `.meta` stands for, whether or not the file is there. Nearly every package lacks a shader
   * or a script, so only `locate` goes through a whole folder of other packages, while a zip's few are always tried.
   */
  pathOf(guid: string): string | null {
    return cached(this.#paths, guid, () => {
      const { context } = this;
      const isZipped = (): unknown => context.archiveOf(dirname(context.archiveOf(this.folder) ?? this.folder));
      return context.findGuid(this.folders, guid) ?? (isZipped() ? this.#borrow(guid) : null);
    });
  }

  /** The file that a link names, or null once it has been noted as missing. */
  locate(link: AssetLink, kind: AssetKind, user: string | (() => string)): string | null {
    if (link.guid === '') return link.from;
    const path = this.pathOf(link.guid) ?? this.#borrow(link.guid);
    if (path && cached(this.#isFile, path, () => this.context.typeOf(path) === 'file')) return path;
    this.noteMissing(
      kind,
      path ? this.context.display(path) : `GUID ${link.guid}`,
      typeof user === 'string' ? user : user(),
    );
    return null;
  }

  /** Shops often sell an avatar's materials as a package of their own. The one that holds `guid` joins the project. */
  #borrow(guid: string): string | null {
    const { context } = this;
    const own = context.archiveOf(this.folder);
    const other = own && extensionOf(own) === PACKAGE_EXTENSION && context.findPackage(own, guid);
    if (!other) return null;
    this.folders.push(other);
    this.#paths.clear();
    return context.findGuid([other], guid);
  }

  noteMissing(kind: AssetKind, what: string, user: string): void {
    const missing = cached(this.#missing, kind, () => new Map<string, string>());
    if (!missing.has(what)) missing.set(what, user);
  }

  /** Notes that a file is damaged or of an unsupported kind, so that the rest can still be drawn. */
  noteUnreadable(path: string, error: unknown): null {
    if (!(error instanceof AssetError)) throw error;
    this.#unreadable.set(path, error);
    return null;
  }

  /** A text asset's objects, by fileID. */
  documentsOf(path: string): Map<string, UnityDocument> {
    return cached(this.#documents, path, () => byFileId(splitDocuments(this.context.read(path))));
  }

  /** Keeps only these classes of a file's objects. Where it has none of them, its bytes can be freed. */
  keepOnly(path: string, classIds: number[]): void {
    const documents = this.#documents.get(path);
    if (!documents) return;
    const kept = [...documents.values()].filter(({ classId }) => classIds.includes(classId));
    this.#documents.set(path, byFileId(kept));
  }

  hasDocuments(path: string): boolean {
    return this.#documents.has(path);
  }

  guidOf(path: string): string {
    return textOf(this.#metaOf(path).guid);
  }

  /** The importer's settings in an asset's `.meta`. Empty where there is none. */
  importerOf(path: string): UnityMap {
    return cached(this.#importers, path, () =>
      mapOf(Object.entries(this.#metaOf(path)).find(([key]) => key.endsWith('Importer'))?.[1]),
    );
  }

  #metaOf(path: string): UnityMap {
    const meta = `${path}.meta`;
    if (this.context.typeOf(meta) !== 'file') return {};
    try {
      return parseUnityYaml(this.context.read(meta));
    } catch (error) {
      return this.noteUnreadable(meta, error) ?? {};
    }
  }

  get unresolved(): number {
    return [...this.#missing.values()].reduce((sum, { size }) => sum + size, this.#unreadable.size);
  }

  /** Each kind of missing asset is one entry, since a project without its SDK lacks dozens. */
  get faults(): Diagnostic[] {
    const missing = [...this.#missing].map(([kind, assets]) => {
      const listed = [...assets].slice(0, MOST_LISTED).map(([what, user]) => (user ? `${what} (for "${user}")` : what));
      if (assets.size > MOST_LISTED) listed.push(`and ${assets.size - MOST_LISTED} more`);
      const count =
        assets.size === 1 ? `A ${kind} is` : `${assets.size} ${kind === 'mesh' ? 'meshes' : `${kind}s`} are`;
      return { code: `missing-${kind}`, message: `${count} not in the project: ${listed.join(', ')}.` };
    });
    const unreadable = [...this.#unreadable].map(([path, { code, message }]) => ({
      code,
      message: `${this.context.display(path)} is left out. ${message}`,
    }));
    return [...unreadable, ...missing];
  }

  warnOfUnresolved(): void {
    for (const { code, message } of this.faults) this.context.warn(code, message);
  }
}

/** The failure of a picture with nothing in it. Most often its models are missing, so it says which. */
export function nothingToDraw(faults: Diagnostic[]): AssetError {
  const causes = faults.slice(0, 3).map(({ message }) => message);
  const advice = causes.length > 0 ? causes.join(' ') : 'Check that its objects are active and have renderers.';
  return new AssetError('nothing-drawn', `It has no visible meshes. ${advice}`);
}
