import { mat2d } from 'gl-matrix';
import type { Color, ImageSource, TextureUse, Wrap } from '../../data/model/model.ts';
import type { ShaderValues } from '../../data/model/shader-values.ts';
import { flagOf, mapOf, numberOf, textOf, type UnityValue, vectorOf } from '../../formats/unity-yaml/values.ts';
import { isBuiltIn, type UnityProject } from '../project/project.ts';
import type { SavedMaterial } from './saved-material.ts';
import type { ShaderTraits } from './shaders.ts';

const WRAPS: Wrap[] = ['repeat', 'clamp', 'mirror', 'mirror'];
const TEXTURE_TYPES = { normalMap: 1, singleChannel: 10 };

/** Stands for a texture that is set but cannot be had, which is not the same as the shader's white default. */
export const ABSENT_IMAGE: ImageSource = { names: [] };

/** A `.mat`, as a shader's profile reads it. */
export class SavedValues implements ShaderValues {
  readonly name: string;
  /** Those that the profile asked for. */
  readonly texturesRead = new Set<string>();

  constructor(
    readonly saved: SavedMaterial,
    readonly shader: ShaderTraits,
    private readonly project: UnityProject,
    private readonly imageAt: (path: string) => ImageSource,
  ) {
    this.name = textOf(saved.fields.m_Name);
  }

  /** Locking a Poiyomi material gives the properties that it animates on its own a suffix. */
  #field<Value>(fields: Map<string, Value>, name: string): Value | undefined {
    const isRenamed = this.tag(`${name}Animated`) === '2';
    const suffix = isRenamed && (this.tag('thry_rename_suffix') || this.name).replaceAll(' ', '');
    return (suffix ? fields.get(`${name}_${suffix}`) : undefined) ?? fields.get(name);
  }

  tag(name: string): string {
    return textOf(this.saved.tags[name]);
  }

  /** A material keeps the values of every shader that it ever had, so the shader must have it too. */
  has(name: string): boolean {
    const { numbers, colors, textures } = this.saved;
    return (
      [numbers, colors, textures].some((fields) => fields.has(name)) && (this.shader.properties?.has(name) ?? true)
    );
  }

  number(name: string, fallback = 0): number {
    return numberOf(this.#field(this.saved.numbers, name), fallback);
  }

  isOn(name: string, fallback = false): boolean {
    return this.number(name, Number(fallback)) !== 0;
  }

  vector(name: string, fallback: Color): Color {
    const { r, g, b, a } = mapOf(this.#field(this.saved.colors, name));
    return [r, g, b, a].map((field, at) => numberOf(field, fallback[at])) as Color;
  }

  keyword(name: string): boolean {
    return this.saved.keywords.has(name);
  }

  /** Empty where the slot is. */
  textureGuid(name: string): string {
    return this.#field(this.saved.textures, name)?.link?.guid ?? '';
  }

  /** Whether the texture's import settings say that its alpha is meant as a shape. */
  isShaped(name: string): boolean {
    const path = this.textureGuid(name) && this.project.pathOf(this.textureGuid(name));
    return Boolean(path && flagOf(this.project.importerOf(path).alphaIsTransparency, false));
  }

  tiling(name: string): TextureUse['uvTransform'] {
    const slot = this.#field(this.saved.textures, name)?.slot;
    const [scaleU, scaleV] = vectorOf(slot?.m_Scale, 1);
    const [offsetU, offsetV] = vectorOf(slot?.m_Offset);
    const isTiled = scaleU !== 1 || scaleV !== 1 || offsetU !== 0 || offsetV !== 0;
    return isTiled ? [scaleU, 0, 0, scaleV, offsetU, offsetV] : undefined;
  }

  /** `before` moves the coordinates ahead of the slot's own tiling. */
  texture(name: string, uvSet = 0, before?: TextureUse['uvTransform']): TextureUse | undefined {
    const link = this.#field(this.saved.textures, name)?.link;
    if (!link || isBuiltIn(link)) return undefined;
    this.texturesRead.add(name);
    const path = this.project.locate(link, 'texture', this.name);
    // These are filled while the world runs.
    if (!path || /\.(renderTexture|cubemap)$/i.test(path))
      return { image: ABSENT_IMAGE, uvSet: 0, wrap: ['repeat', 'repeat'] };
    const { textureSettings, mipmaps, textureType } = this.project.importerOf(path);
    const { wrapU, wrapV, wrapMode, filterMode } = mapOf(textureSettings);
    const wrapOf = (field: UnityValue | undefined): Wrap => WRAPS[numberOf(field ?? wrapMode)] ?? 'repeat';
    const own = this.tiling(name);
    const holdsNumbers =
      !flagOf(mapOf(mipmaps).sRGBTexture, true) || Object.values(TEXTURE_TYPES).includes(numberOf(textureType));
    return {
      image: this.imageAt(path),
      uvSet: uvSet === 1 ? 1 : 0,
      uvTransform: own && before ? (mat2d.multiply([], own, before) as typeof own) : (own ?? before),
      wrap: [wrapOf(wrapU), wrapOf(wrapV)],
      ...(holdsNumbers && { linear: true }),
      ...(numberOf(filterMode, 1) === 0 && { pixelated: true }),
    };
  }

  /** One that is read along its width or by a direction, and so has no tiling and does not repeat. */
  lookUp(name: string): TextureUse | undefined {
    const texture = this.texture(name);
    return texture && { ...texture, uvTransform: undefined, wrap: ['clamp', 'clamp'] };
  }

  /** The names of those `features` whose switch is on. */
  switchedOn(features: Record<string, string>): string[] {
    return Object.entries(features).flatMap(([name, feature]) => (this.isOn(name) ? [feature] : []));
  }
}
