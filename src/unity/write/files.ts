import type { OutputContext } from '../../core/context.ts';
import { signatureOf } from '../../core/unity-context.ts';
import { type UnityAsset, writeAsset } from './asset.ts';
import { encodeMaterial, type Material } from './material.ts';
import { encodeMeta } from './meta.ts';
import type { PackageWriter } from './package.ts';
import { encodePrefab, type Prefab } from './prefab.ts';
import { MAIN_FILE_IDS, type Reference } from './syntax.ts';

/** The materials and prefabs that an output generated, by suffix, before anyone's changes. */
type Generated = Record<string, Material | Prefab | undefined>;

const PACKAGE_FOLDER = 'Assets/vrkiln';

/** The materials of one capture's parts and levels differ only in their data. */
const familyOf = (suffix: string): string => suffix.replace(/\.(part|lod)\d+(?=\.)/g, '');

/**
 * One output's Unity files, each with its `.meta`: loose in `out`, or together in a `.unitypackage`.
 * It uses the output's `context.remember`.
 */
export class UnityFiles {
  readonly #generated: Generated = {};
  readonly #earlier: Generated;
  readonly #shared = new Set<string>();

  private constructor(
    private readonly context: OutputContext,
    private readonly archive: PackageWriter | null,
  ) {
    this.#earlier = (context.remembered as Generated | null | undefined) ?? {};
  }

  static async open(
    context: OutputContext,
    { unitypackage, isNoisy }: { unitypackage: boolean; isNoisy?: boolean },
  ): Promise<UnityFiles> {
    if (!unitypackage) return new UnityFiles(context, null);
    const { PackageWriter } = await import('./package.ts');
    return new UnityFiles(context, new PackageWriter(context.create('.unitypackage'), isNoisy));
  }

  /** The materials of earlier runs as they were generated, by suffix. */
  get earlierMaterials(): [string, Material][] {
    return Object.entries(this.#earlier).filter((entry): entry is [string, Material] => entry[0].endsWith('.mat'));
  }

  /** 0.1.0 remembered its materials but not its prefab. `rebuild` gives that, so that edits to it can be told. */
  recallPrefab(suffix: string, rebuild: () => Prefab | undefined): void {
    if (!this.archive && this.earlierMaterials.length > 0) this.#earlier[suffix] ??= rebuild();
  }

  /** The name that Unity expects of a file's object: the file's own, less its last extension. */
  objectName(suffix: string): string {
    return this.context.name + suffix.slice(0, suffix.lastIndexOf('.'));
  }

  reference(suffix: string, type: keyof typeof MAIN_FILE_IDS): Reference {
    return { fileID: MAIN_FILE_IDS[type], guid: this.#guid(suffix), type: type === 'shader' ? 3 : 2 };
  }

  /** Several may be under way at once. A prefab keeps what people changed in the one that is already there. */
  async add(suffix: string, asset: UnityAsset): Promise<void> {
    const { context, archive } = this;
    if (archive) {
      // Packages from anywhere meet in one project, so a namesake's must not have the same paths.
      const folder = `${PACKAGE_FOLDER}/${context.assetPath}-${context.packedGuid('').slice(0, 8)}`;
      return archive.add(`${folder}/${context.name}${suffix}`, this.#guid(suffix), asset);
    }
    await (asset.prefab
      ? this.#writePrefab(suffix, asset.prefab, asset.parts.join(''))
      : writeAsset(context.create(suffix), asset));
    await this.#writeMeta(suffix, asset.type);
  }

  /** A shader that all assets share. `name` is its file's, and gives it its GUID. */
  async addShader(name: string, text: string): Promise<Reference> {
    const guid = this.context.sharedGuid(name);
    if (!this.#shared.has(name)) {
      this.#shared.add(name);
      const meta = encodeMeta('shader', guid, signatureOf(text));
      if (!this.archive) this.context.share({ name, guid, text, meta });
      else await this.archive.add(`${PACKAGE_FOLDER}/${name}`, guid, { type: 'shader', parts: [text] }, meta);
    }
    return { fileID: MAIN_FILE_IDS.shader, guid, type: 3 };
  }

  /**
   * Keeps what people changed in a material that is already there. `dataProperties` names the properties and
   * keywords that describe the data, which are always brought up to date. A new part's material starts from the
   * tuning of the others, unless it has an `identity` of its own.
   */
  async addMaterial(suffix: string, material: Material, dataProperties: string[]): Promise<void> {
    this.#generated[suffix] = material;
    if (this.archive) return this.add(suffix, { type: 'material', parts: [encodeMaterial(material)] });
    await this.context.write(suffix, await this.#materialText(suffix, material, dataProperties), { editable: true });
    await this.#writeMeta(suffix, 'material');
  }

  /** Call once every `add` has settled. */
  async finish(): Promise<void> {
    await this.archive?.finish();
    // An edited file outlives its use, and its base is wanted if it comes back.
    const retired = Object.entries(this.#earlier).filter(
      ([suffix]) => !this.#generated[suffix] && this.#isEdited(suffix),
    );
    this.context.remember({ ...this.#generated, ...Object.fromEntries(retired) });
  }

  #guid(suffix: string): string {
    return this.archive ? this.context.packedGuid(suffix) : this.context.guid(suffix);
  }

  #isEdited(suffix: string): boolean {
    const [base, existing] = [this.#earlier[suffix], this.context.existing(suffix)?.toString()];
    if (!base || existing === undefined) return false;
    return existing !== ('root' in base ? encodePrefab(base) : encodeMaterial(base));
  }

  async #materialText(suffix: string, material: Material, dataProperties: string[]): Promise<string> {
    const fresh = encodeMaterial(material);
    // A deleted material is made anew, since that is how people undo their tuning.
    const inherits = !material.identity && !this.#earlier[suffix] && this.context.existing(suffix) === null;
    const isTunedSibling = (other: string): boolean => familyOf(other) === familyOf(suffix) && this.#isEdited(other);
    const source = (inherits && Object.keys(this.#earlier).find(isTunedSibling)) || suffix;
    const existing = this.context.existing(source)?.toString();
    const base = this.#earlier[source] as Material | undefined;
    if (existing === undefined || existing === (base ? encodeMaterial(base) : fresh)) return fresh;
    const { mergeMaterial } = await import('./material-merge.ts');
    const file = this.context.name + source;
    const merged = mergeMaterial({ file, text: existing, base, next: material, dataProperties });
    if (merged === null) this.context.warn('material-replaced', `${file} was no longer a material, and was made anew.`);
    return merged ?? fresh;
  }

  async #writePrefab(suffix: string, prefab: Prefab, next: string): Promise<void> {
    this.#generated[suffix] = prefab;
    const earlier = this.#earlier[suffix] as Prefab | undefined;
    const [base, text] = [earlier && encodePrefab(earlier), this.context.existing(suffix)?.toString()];
    const merged =
      text === undefined || text === (base ?? next)
        ? next
        : (await import('./prefab-merge.ts')).mergePrefab({ file: this.context.name + suffix, text, base, next });
    // What could not be merged is guarded like any file that is in an output's way.
    await this.context.write(suffix, merged ?? next, { editable: merged !== null });
  }

  /** Unity and people keep settings in a `.meta`, so one that holds the asset's GUID stays as it is. */
  async #writeMeta(suffix: string, type: UnityAsset['type']): Promise<void> {
    const guid = this.context.guid(suffix);
    const existing = this.context.existing(`${suffix}.meta`);
    const intact = existing?.toString().toLowerCase().includes(guid.toLowerCase());
    await this.context.write(`${suffix}.meta`, existing && intact ? existing : encodeMeta(type, guid), {
      editable: true,
    });
  }
}
