import { basename, extname } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Material, Mesh, Model } from '../../data/model/model.ts';
import { parseDocument } from '../../formats/unity-yaml/documents.ts';
import { MaterialLibrary } from '../materials/materials.ts';
import { builtInMesh } from './built-in-meshes.ts';
import type { Hierarchy } from './hierarchy.ts';
import { type ImportedModel, importModel } from './imported-model.ts';
import { ModelSettings } from './model-settings.ts';
import { type AssetLink, isBuiltIn, keyOf, type UnityProject } from './project.ts';
import { readHierarchy } from './read-hierarchy.ts';

export type ModelReader = (path: string, context: ReadContext) => Promise<Model>;

export interface MeshAsset {
  mesh: Mesh;
  /** For a mesh in a model file: the model, and a node that draws the mesh there. */
  origin?: { imported: ImportedModel; node: number };
  /** For a skinned mesh in a text asset, in the order of its renderer's bones. */
  inverseBinds?: Float32Array;
}

const MESH_CLASS = 43;
const MOST_OBJECTS = 2_000_000;
const MOST_NESTED_PREFABS = 200;
const TEXT_ASSET = /\.(prefab|unity|asset|mat|mesh)$/i;
const NEEDS_ITS_PROGRAM = /\.(blend|max|ma|mb|c4d|skp|dae|3ds|dxf|spm|st)$/i;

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
    private readonly readModel: ModelReader,
  ) {
    this.#library = new MaterialLibrary(project);
  }

  /** A scene or prefab. Unlike what it refers to, the file itself has to be sound. */
  async read(path: string, bytes?: Buffer): Promise<Hierarchy> {
    const { project } = this;
    this.#reading.add(path);
    try {
      return await readHierarchy(path, [...project.documentsOf(path, bytes).values()], {
        hierarchyOf: (link, user) => this.#source(link, user),
        countObjects: (count) => this.#countObjects(count),
        noteTerrain: () =>
          project.context.warn('terrain', 'Terrain is not drawn: Unity keeps its data in binary form.'),
      });
    } finally {
      this.#reading.delete(path);
    }
  }

  /** The same, or a model as Unity would place it, for a file that the user did not name. */
  async readAny(path: string): Promise<Hierarchy> {
    try {
      return TEXT_ASSET.test(path) ? await this.read(path) : (await this.#import(path)).hierarchy;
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
      const read = this.read(path).catch((error) => {
        if (this.#objects > MOST_OBJECTS) throw error;
        return project.noteUnreadable(path, error);
      });
      this.#prefabs.set(path, await read);
    }
    return this.#prefabs.get(path) ?? null;
  }

  async #import(path: string): Promise<ImportedModel> {
    if (NEEDS_ITS_PROGRAM.test(path)) {
      throw new AssetError('unsupported-format', `${extname(path)} models cannot be read. Export it as FBX.`);
    }
    const model = await this.readModel(path, this.project.context);
    return importModel(
      path,
      basename(path, extname(path)),
      model,
      new ModelSettings(path, this.project, this.#library),
    );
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
      if (document?.classId !== MESH_CLASS) return undefined;
      const { meshFromUnityDocument } = await import('../../formats/unity-mesh/asset.ts');
      return meshFromUnityDocument(parseDocument(document));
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
    return cached(this.#materials, keyOf(link), async () => {
      const path = isBuiltIn(link) ? null : this.project.locate(link, 'material', user);
      if (!path || TEXT_ASSET.test(path) || this.project.hasDocuments(path)) return this.#library.follow(link, user);
      const imported = await this.#model(path);
      return imported && modelMaterial(imported, imported.materials.get(link.fileId) ?? -1);
    });
  }
}

/** What stands in for one of a model's materials in the project, or else the material itself. */
export function modelMaterial({ model, settings }: ImportedModel, index: number): Material | null {
  const own = model.materials[index];
  return own ? (settings.materialFor(own) ?? own) : null;
}
