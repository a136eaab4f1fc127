import { posix } from 'node:path';
import type { OutputContext } from '../../core/context.ts';
import { type UnityAsset, writeAsset } from './asset.ts';
import { encodeMaterial, type Material } from './material.ts';
import { encodeMeta } from './meta.ts';
import type { PackageWriter } from './package.ts';
import { MAIN_FILE_IDS, type Reference } from './syntax.ts';

/** The materials that an output last generated, by suffix, before anyone's changes. */
type GeneratedMaterials = Record<string, Material | undefined>;

/**
 * One output's Unity files, each with its `.meta`: loose in `out`, or together in a `.unitypackage`.
 * It uses the output's `context.remember`.
 */
export class UnityFiles {
  readonly #generated: GeneratedMaterials = {};

  private constructor(
    private readonly context: OutputContext,
    private readonly archive: PackageWriter | null,
  ) {}

  static async open(
    context: OutputContext,
    { unitypackage, isNoisy }: { unitypackage: boolean; isNoisy?: boolean },
  ): Promise<UnityFiles> {
    if (!unitypackage) return new UnityFiles(context, null);
    const { PackageWriter } = await import('./package.ts');
    return new UnityFiles(context, new PackageWriter(context.create('.unitypackage'), isNoisy));
  }

  /** The name that Unity expects of a file's object: the file's own, less its last extension. */
  objectName(suffix: string): string {
    return this.context.name + suffix.slice(0, suffix.lastIndexOf('.'));
  }

  reference(suffix: string, type: keyof typeof MAIN_FILE_IDS): Reference {
    return { fileID: MAIN_FILE_IDS[type], guid: this.context.guid(suffix), type: type === 'shader' ? 3 : 2 };
  }

  /** Several may be under way at once. */
  async add(suffix: string, asset: UnityAsset): Promise<void> {
    const { context, archive } = this;
    if (archive)
      return archive.add(posix.join('Assets/vrkiln', context.assetPath + suffix), context.guid(suffix), asset);
    await writeAsset(context.create(suffix), asset);
    await this.#writeMeta(suffix, asset.type);
  }

  /**
   * Keeps what people changed in a material that is already there. `dataProperties` names the properties and
   * keywords that describe the data, which are always brought up to date.
   */
  async addMaterial(suffix: string, material: Material, dataProperties: string[]): Promise<void> {
    if (this.archive) return this.add(suffix, { type: 'material', parts: [encodeMaterial(material)] });
    this.#generated[suffix] = material;
    await this.context.write(suffix, await this.#materialText(suffix, material, dataProperties), { editable: true });
    await this.#writeMeta(suffix, 'material');
  }

  /** Call once every `add` has settled. */
  async finish(): Promise<void> {
    if (this.archive) await this.archive.finish();
    else this.context.remember(this.#generated);
  }

  async #materialText(suffix: string, material: Material, dataProperties: string[]): Promise<string> {
    const fresh = encodeMaterial(material);
    const existing = this.context.existing(suffix)?.toString();
    const base = (this.context.remembered as GeneratedMaterials | null | undefined)?.[suffix];
    if (existing === undefined || existing === (base ? encodeMaterial(base) : fresh)) return fresh;
    const { mergeMaterial } = await import('./material-merge.ts');
    const file = this.context.name + suffix;
    const merged = mergeMaterial({ file, text: existing, base, next: material, dataProperties });
    if (merged === null) this.context.warn('material-replaced', `${file} was no longer a material, and was made anew.`);
    return merged ?? fresh;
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
