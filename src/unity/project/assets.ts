import { basename, extname } from 'node:path';
import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import type { Material, Mesh } from '../../data/model/model.ts';
import { UNREAD_MODEL_EXTENSIONS } from '../../files/formats/models.ts';
import { readModel } from '../../files/read-model.ts';
import { parseDocument } from '../../formats/unity-yaml/documents.ts';
import { flagOf } from '../../formats/unity-yaml/values.ts';
import { MaterialLibrary } from '../materials/materials.ts';
import { builtInMesh } from './built-in-meshes.ts';
import { CLASS } from './components.ts';
import type { Hierarchy } from './hierarchy.ts';
import { type ImportedModel, importModel } from './imported-model.ts';
import { ModelSettings } from './model-settings.ts';
import { type AssetLink, isBuiltIn, keyOf, type UnityProject } from './project.ts';
import { readHierarchy } from './read-hierarchy.ts';
import type { UnityInput } from './unity-input.ts';

export interface MeshAsset {
  mesh: Mesh;
  /** For a mesh in a model file: the model, and a node that draws the mesh there. */
  origin?: { imported: ImportedModel; node: number };
  /** For a skinned mesh in a text asset, in the order of its renderer's bones. */
  inverseBinds?: Float32Array;
  /** A text asset's Read/Write is off. */
  unreadable?: boolean;
}

const MOST_OBJECTS = 2_000_000;
const MOST_NESTED_PREFABS = 200;
const TEXT_ASSET = /\.(prefab|unity|asset|mat|mesh)$/i;

/** A project's prefabs, models, meshes and materials. Each file is read once, however often it is used. */
export class ProjectAssets {
  readonly #library: MaterialLibrary;
  readonly #models = new Map<string, Promise<ImportedModel | null>>();
  readonly #prefabs = new Map<string, Hierarchy | null>();
  readonly #reading = new Set<string>();
  readonly #meshes = new Map<string, Promise<MeshAsset | null>>();
  readonly #materials = new Map<string, Promise<Material | null>>();
  #objects = 0;

  constructor(
    readonly project: UnityProject,
    readonly purpose: 'world' | 'avatar',
  ) {
    this.#library = new MaterialLibrary(project);
  }

  /** A scene or prefab. Unlike what it refers to, the file itself has to be sound. */
  async #read(path: string): Promise<Hierarchy> {
    const { project } = this;
    this.#reading.add(path);
    try {
      return await readHierarchy(path, [...project.documentsOf(path).values()], {
        hierarchyOf: (link, user) => this.#source(link, user),
        countObjects: (count) => this.#countObjects(count),
        noteTerrain: () => {
          if (this.purpose === 'world')
            project.context.warn('terrain', 'Terrain is not drawn: Unity keeps its data in binary form.');
        },
        keepsComponents: this.purpose === 'avatar',
      });
    } finally {
      this.#reading.delete(path);
    }
  }

  /** The input itself or a file in it, which may be a model. */
  async readFrom({ form }: UnityInput, path: string): Promise<Hierarchy> {
    if (form === 'file') return this.#read(path);
    try {
      return TEXT_ASSET.test(path) ? await this.#read(path) : (await this.#import(path)).hierarchy;
    } catch (error) {
      throw error instanceof AssetError ? new AssetError(error.code, `${basename(path)}: ${error.message}`) : error;
    }
  }

  #countObjects(count: number): void {
    this.#objects += count;
    if (this.#objects <= MOST_OBJECTS) return;
    throw new AssetError('too-many-objects', 'Its prefabs expand to more than 2,000,000 objects. Split the scene.');
  }

  async #source(link: AssetLink, user: () => string): Promise<Hierarchy | null> {
    const { project } = this;
    const path = project.locate(link, 'prefab', user);
    if (!path) return null;
    if (!TEXT_ASSET.test(path)) return (await this.#model(path))?.hierarchy ?? null;
    if (this.#reading.has(path)) {
      project.context.warn(
        'prefab-cycle',
        `${project.context.display(path)} contains itself. The inner copy is left out.`,
      );
      return null;
    }
    if (!this.#prefabs.has(path)) {
      if (this.#reading.size > MOST_NESTED_PREFABS) {
        throw new AssetError('too-deep', `Prefabs are nested over ${MOST_NESTED_PREFABS} deep. Unpack some in Unity.`);
      }
      const read = this.#read(path).catch((error) => {
        if (this.#objects > MOST_OBJECTS) throw error;
        return project.noteUnreadable(path, error);
      });
      this.#prefabs.set(path, await read);
    }
    return this.#prefabs.get(path) ?? null;
  }

  async #import(path: string): Promise<ImportedModel> {
    if (UNREAD_MODEL_EXTENSIONS.includes(extname(path).toLowerCase())) {
      throw new AssetError('unsupported-format', `${extname(path)} models cannot be read. Export it as FBX.`);
    }
    const model = await this.project.context.once(`model ${path}`, (reading) => readModel(path, reading));
    return importModel(path, basename(path, extname(path)), model, new ModelSettings(path, this.project));
  }

  #model(path: string): Promise<ImportedModel | null> {
    return cached(this.#models, path, () =>
      this.#import(path).catch((error) => this.project.noteUnreadable(path, error)),
    );
  }

  /** The very mesh that a link names. Null once it has been noted as missing or unreadable. */
  mesh(link: AssetLink, user: string): Promise<MeshAsset | null> {
    const { project } = this;
    return cached(this.#meshes, keyOf(link), async () => {
      const path = isBuiltIn(link) ? "Unity's own shapes" : project.locate(link, 'mesh', user);
      if (!path) return null;
      try {
        const found = await this.#meshIn(path, link);
        const where = isBuiltIn(link) ? path : project.context.display(path);
        if (found === undefined) project.noteMissing('mesh', `${link.fileId} in ${where}`, user);
        return found ?? null;
      } catch (error) {
        return project.noteUnreadable(path, error);
      }
    });
  }

  /** Undefined where the file is sound but has no such mesh. */
  async #meshIn(path: string, link: AssetLink): Promise<MeshAsset | null | undefined> {
    if (isBuiltIn(link)) {
      const mesh = builtInMesh(link.fileId);
      return mesh ? { mesh } : undefined;
    }
    if (TEXT_ASSET.test(path) || this.project.hasDocuments(path)) {
      const document = this.project.documentsOf(path).get(link.fileId);
      if (document?.classId !== CLASS.mesh) return undefined;
      const { meshFromUnityDocument } = await import('../../formats/unity-mesh/asset.ts');
      const fields = parseDocument(document);
      return { ...meshFromUnityDocument(fields), unreadable: !flagOf(fields.m_IsReadable, true) };
    }
    const imported = await this.#model(path);
    if (!imported) return null;
    const { model, meshes } = imported;
    // Only Unity's FBX names are known for certain. In other formats a lone mesh leaves no doubt.
    const isLone = model.format !== 'fbx' && model.meshes.length === 1;
    const node = meshes.get(link.fileId) ?? (isLone ? model.nodes.findIndex(({ mesh }) => mesh === 0) : -1);
    if (node < 0) return undefined;
    const { mesh } = model.nodes[node];
    return mesh === undefined ? null : { mesh: model.meshes[mesh], origin: { imported, node } };
  }

  material(link: AssetLink, user: string): Promise<Material | null> {
    return cached(this.#materials, keyOf(link), () => this.#follow(link, user, new Set()));
  }

  /** What stands in for one of a model's materials in the project, or else the material itself. */
  async standIn(own: Material, settings: ModelSettings, passed = new Set<Material>()): Promise<Material> {
    // Two models may remap to each other's material.
    const link = passed.has(own) ? null : settings.remapOf(own);
    return (link && (await this.#follow(link, own.name, passed.add(own)))) ?? own;
  }

  async #follow(link: AssetLink, user: string, passed: Set<Material>): Promise<Material | null> {
    const path = isBuiltIn(link) ? null : this.project.locate(link, 'material', user);
    if (!path || TEXT_ASSET.test(path) || this.project.hasDocuments(path)) return this.#library.follow(link, user);
    const imported = await this.#model(path);
    const own = imported?.model.materials[imported.materials.get(link.fileId) ?? -1];
    return imported && own ? this.standIn(own, imported.settings, passed) : null;
  }
}
