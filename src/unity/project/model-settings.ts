import { basename, dirname, extname, join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Material } from '../../data/model/model.ts';
import { flagOf, listOf, mapOf, numberOf, pairsOf, textOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import { type AssetLink, linkOf, type UnityProject } from './project.ts';

const MAIN_MATERIAL_ID = '2100000';
const TRANSFORM_CLASS = 4;
const NAMING = { byTexture: 0, byMaterial: 1, byModelAndMaterial: 2 };
const RIG = { generic: 2, humanoid: 3 };
const CALCULATED_NORMALS = 1;
const SEARCH = { local: 0, upward: 1, everywhere: 2 };

const stemOf = (path: string): string => basename(path.replaceAll('\\', '/'), extname(path));

/** How Unity imports a model, by its `.meta`. Without one, these are Unity's defaults. */
export class ModelSettings {
  readonly #importer: UnityMap;
  readonly #meshes: UnityMap;
  readonly #remaps = new Map<string, AssetLink | null>();

  constructor(
    private readonly path: string,
    readonly project: UnityProject,
  ) {
    this.#importer = project.importerOf(path);
    this.#meshes = mapOf(this.#importer.meshes);
    for (const [key, value] of pairsOf(this.#importer.externalObjects)) {
      const { type, name } = mapOf(key);
      if (textOf(type).endsWith('Material')) this.#remaps.set(textOf(name), linkOf(value, path));
    }
  }

  /** What Unity multiplies a model by, when that has been read in metres. */
  scale(metresPerUnit: number): number {
    // Before Unity 5 the scale factor alone said it all.
    const convertsUnits = flagOf(this.#meshes.useFileScale, this.#meshes.globalScale === undefined);
    return numberOf(this.#meshes.globalScale, 1) / (convertsUnits ? 1 : metresPerUnit);
  }

  flag(name: 'preserveHierarchy' | 'bakeAxisConversion' | 'importVisibility', fallback: boolean): boolean {
    return flagOf(this.#meshes[name], fallback);
  }

  /** A model with a rig gets an Animator on its root. */
  get hasAnimator(): boolean {
    const { animationType, avatarSetup } = this.#importer;
    return Object.values(RIG).includes(numberOf(animationType)) && flagOf(avatarSetup, true);
  }

  /** Read/Write. A model that states nothing is given the benefit of the doubt. */
  get isReadable(): boolean {
    const places = [mapOf(this.#importer.animations), this.#meshes, this.#importer];
    return places.every(({ isReadable }) => flagOf(isReadable, true));
  }

  /** Whether Unity works out blend shapes' normals in the way that VRChat refuses, for the room that it takes. */
  get calculatesShapeNormals(): boolean {
    const tangents = mapOf(this.#importer.tangentSpace);
    const isLegacy = flagOf(tangents.legacyComputeAllNormalsFromSmoothingGroupsWhenMeshHasBlendShapes, true);
    return numberOf(tangents.blendShapeNormalImportMode) === CALCULATED_NORMALS && !isLegacy;
  }

  /** Node names by humanoid bone: `hips`, `head`, `leftUpperLeg`. */
  get humanoid(): Record<string, string> {
    const bones = listOf(mapOf(this.#importer.humanDescription).human).map(mapOf);
    const camelCase = (name: string): string => name.replaceAll(' ', '').replace(/^./, (first) => first.toLowerCase());
    return Object.fromEntries(bones.map(({ humanName, boneName }) => [camelCase(textOf(humanName)), textOf(boneName)]));
  }

  /** The fileIDs that older editors handed out, with the class and name of each. */
  get idTable(): { classId: number; fileId: string; name: string }[] {
    const recycled = Object.entries(mapOf(this.#importer.fileIDToRecycleName)).map(([fileId, name]) => ({
      classId: Math.floor(Number(fileId) / 100_000),
      fileId,
      name: textOf(name),
    }));
    const internal = pairsOf(this.#importer.internalIDToNameTable).flatMap(([key, name]) =>
      Object.entries(mapOf(key)).map(([classId, id]) => ({
        classId: Number(classId),
        fileId: textOf(id),
        name: textOf(name),
      })),
    );
    return [...recycled, ...internal].filter(({ fileId }) => /^-?\d+$/.test(fileId));
  }

  /** The nodes that the `.meta` happens to list as lying below the root. */
  get namesBelowRoot(): Set<string> {
    const skeleton = listOf(mapOf(this.#importer.humanDescription).skeleton).slice(1);
    const transforms = this.idTable.filter(({ classId }) => classId === TRANSFORM_CLASS);
    return new Set([...skeleton.map((bone) => textOf(mapOf(bone).name)), ...transforms.map(({ name }) => name)]);
  }

  /** The project's material that Unity uses in place of one of the model's own, if any. */
  remapOf(own: Pick<Material, 'name' | 'texture'>): AssetLink | null {
    const link = this.#remaps.get(own.name);
    const path = link ? undefined : this.#legacyMaterialPath(own);
    return path ? { guid: '', fileId: MAIN_MATERIAL_ID, from: path } : (link ?? null);
  }

  /** The only way before 2017.2, and still an option: a `.mat` found by name in a Materials folder. */
  #legacyMaterialPath(own: Pick<Material, 'name' | 'texture'>): string | undefined {
    const { materialLocation, materialName, materialSearch, importMaterials, materialImportMode } = mapOf(
      this.#importer.materials,
    );
    const imports = flagOf(materialImportMode ?? importMaterials, false);
    if (!imports || numberOf(materialLocation) !== 0) return undefined;
    const naming = numberOf(materialName);
    const texture = own.texture?.image.names[0];
    const names = [
      ...(texture && naming !== NAMING.byMaterial && naming !== NAMING.byModelAndMaterial ? [stemOf(texture)] : []),
      naming >= NAMING.byModelAndMaterial ? `${stemOf(this.path)}-${own.name}` : own.name,
    ];
    const search = numberOf(materialSearch, SEARCH.upward);
    const [top] = this.project.folders;
    const places = [{ folder: join(dirname(this.path), 'Materials'), depth: 0 }];
    for (let folder = dirname(this.path); search !== SEARCH.local && folder !== top && isWithin(top, folder); ) {
      folder = dirname(folder);
      places.push({ folder: join(folder, 'Materials'), depth: 0 });
    }
    if (search === SEARCH.everywhere) places.push({ folder: top, depth: 32 });
    for (const name of names) {
      const stem = name.replace(/[\\/:*?"<>|]/g, '_');
      for (const { folder, depth } of places) {
        const [found] = this.project.context.findFiles(folder, { stem, extensions: ['.mat'], depth });
        if (found) return found;
      }
    }
    return undefined;
  }
}
