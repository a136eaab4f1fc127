import { cached } from '../../core/cached.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import type { Color, ImageSource, Material, TextureUse, Wrap } from '../../data/model/model.ts';
import { flagOf, mapOf, numberOf, textOf, type UnityValue, vectorOf } from '../../formats/unity-yaml/values.ts';
import { type AssetLink, isBuiltIn, keyOf, type UnityProject } from '../project/project.ts';
import { readSavedMaterial, type SavedMaterial } from './saved-material.ts';
import { type Coverage, type ShaderTraits, shaderTraits } from './shaders.ts';

const TEXTURE_NAMES = ['_MainTex', '_BaseMap', '_BaseColorMap', '_UnlitColorMap', 'baseColorTexture'];
const COLOR_NAMES = ['_Color', '_BaseColor', '_UnlitColor', 'baseColorFactor'];
/** For shaders that have none of the names above. */
const OTHER_TEXTURE = /^_(albedo|diffuse|base|main|tex(ture)?)_?(colou?r)?_?(map|tex(ture)?)?[01]?$/i;
const OTHER_COLOR = /^_(main|albedo|diffuse|base|tint)_?(colou?r|tint)?$/i;

const WRAPS: Wrap[] = ['repeat', 'clamp', 'mirror', 'mirror'];
const BLEND = { zero: 0, one: 1, sourceColor: 3, oneMinusSourceColor: 6, destinationColor: 2 };
const TRANSPARENT_QUEUE = 3000;
const CULL_BACK = 2;
/** Added light has no counterpart in the renderer. A faint veil shows where it is, and hides nothing. */
const GLOW_ALPHA = 0.15;
const DARK = 0.02;

export const GREY: Material = { name: 'grey', color: [0.5, 0.5, 0.5, 1], alphaMode: 'opaque' };

function colorOf(field: UnityValue | undefined): Color {
  const { r, g, b, a } = mapOf(field);
  const unit = (channel: UnityValue | undefined): number => Math.min(1, Math.max(0, numberOf(channel, 1)));
  return [srgbToLinear(unit(r)), srgbToLinear(unit(g)), srgbToLinear(unit(b)), unit(a)];
}

/** Null where nothing tells. */
function coverageOf(saved: SavedMaterial, shader: ShaderTraits): Coverage | null {
  const { fields, numbers, keywords } = saved;
  if (shader.coverage) return shader.coverage;
  const number = (name: string, fallback = 0): number => numberOf(numbers.get(name), fallback);
  const has = (name: string): boolean => numbers.has(name) && (shader.properties?.has(name) ?? true);
  if (has('_Invisible') && number('_Invisible') === 1) return 'invisible';
  const onto = number(shader.destinationBlend ?? '_DstBlend');
  const adds = [BLEND.one, BLEND.sourceColor, BLEND.oneMinusSourceColor].includes(onto);
  if (adds || number('_SrcBlend') === BLEND.destinationColor) return 'glow';
  const renderType = textOf(mapOf(fields.stringTagMap).RenderType);
  const queue = numberOf(fields.m_CustomRenderQueue, -1);
  if (onto !== BLEND.zero || keywords.has('_ALPHABLEND_ON') || keywords.has('_ALPHAPREMULTIPLY_ON')) return 'blend';
  const isSetTransparent = number('_Mode') > 1 || number('_Surface') === 1;
  const isSortedTransparent = renderType === 'Transparent' || queue > 2500;
  if (isStandard(saved, shader) ? number('_Mode') > 1 : isSetTransparent && isSortedTransparent) return 'blend';
  const cutsOut = ['_AlphaClip', '_AlphaToMask', '_AlphaCutoffEnable'].some((name) => has(name) && number(name) === 1);
  if (cutsOut || keywords.has('_ALPHATEST_ON') || renderType === 'TransparentCutout' || queue === 2450) return 'mask';
  if (has('_Mode') && number('_Mode') === 1) return 'mask';
  // Every material starts out as an opaque Standard one, and keeps those values under any other shader.
  const mayBeStale = shader.unknown && !has('_lilToonVersion');
  if (has('_DstBlend') && !mayBeStale) return 'opaque';
  if (isSetTransparent || isSortedTransparent) return 'blend';
  return (has('_Mode') && !mayBeStale) || has('_Surface') || renderType === 'Opaque' ? 'opaque' : null;
}

function cullsBack({ numbers }: SavedMaterial, { cull }: ShaderTraits): boolean {
  if (cull && !cull.startsWith('[')) return false;
  const field = numbers.get(cull?.slice(1, -1) ?? '_Cull') ?? numbers.get('_CullMode') ?? numbers.get('_Culling');
  return numberOf(field, CULL_BACK) === CULL_BACK;
}

/** One of Unity's lit shaders. */
const isStandard = ({ shader }: SavedMaterial, { properties }: ShaderTraits): boolean =>
  shader !== null && isBuiltIn(shader) && !properties;

/** The names of the base texture and colour. A material moved to a scriptable pipeline holds both sets. */
function baseNames(saved: SavedMaterial, { properties }: ShaderTraits): { texture: string; color: string } {
  const scriptable = ['_Surface', '_SurfaceType'].some((name) => saved.numbers.has(name));
  const pick = (usual: string[], other: RegExp, isSet: (name: string) => boolean): string => {
    const ordered = scriptable ? [...usual.slice(1), usual[0]] : usual;
    const declared = ordered.filter((name) => properties?.has(name) ?? true);
    const others = [...(properties ?? [...saved.textures.keys(), ...saved.colors.keys()])].filter((name) =>
      other.test(name),
    );
    return (properties && declared.length > 0 ? declared : [...declared, ...others]).find(isSet) ?? '';
  };
  if (isStandard(saved, { properties })) return { texture: '_MainTex', color: '_Color' };
  return {
    texture: pick(TEXTURE_NAMES, OTHER_TEXTURE, (name) => !!saved.textures.get(name)?.link),
    color: pick(COLOR_NAMES, OTHER_COLOR, (name) => saved.colors.has(name)),
  };
}

/** Turns a project's materials into the renderer's: one colour, one texture and an alpha mode. */
export class MaterialLibrary {
  readonly #shaders = new Map<string, ShaderTraits>();
  readonly #images = new Map<string, ImageSource>();
  readonly #materials = new Map<string, Material | null>();

  constructor(private readonly project: UnityProject) {}

  /** A material in a text asset. Null once it has been noted as missing or unreadable. */
  read(path: string, fileId: string, user: string): Material | null {
    return cached(this.#materials, `${path}:${fileId}`, () => {
      try {
        const saved = readSavedMaterial(path, fileId, this.project);
        if (!saved) this.project.noteMissing('material', `${fileId} in ${this.project.context.display(path)}`, user);
        return saved && this.#convert(saved);
      } catch (error) {
        return this.project.noteUnreadable(path, error);
      }
    });
  }

  #convert(saved: SavedMaterial): Material {
    const link = saved.shader;
    const shader = link ? cached(this.#shaders, keyOf(link), () => shaderTraits(link, this.project)) : {};
    const names = baseNames(saved, shader);
    const coverage = coverageOf(saved, shader);
    const color = colorOf(saved.colors.get(names.color));
    const name = textOf(saved.fields.m_Name);
    const isCleared = coverage === null && color[3] === 0 && !saved.textures.get(names.texture)?.link;
    if (coverage === 'invisible' || isCleared) return { name, color: [0, 0, 0, 0], alphaMode: 'blend' };
    const material: Material = {
      name,
      color,
      alphaMode: coverage === 'glow' ? 'blend' : (coverage ?? this.#guessCoverage(saved, names.texture)),
      alphaCutoff: numberOf(saved.numbers.get('_Cutoff'), 0.5),
      unlit: shader.unlit,
      cullsBack: cullsBack(saved, shader),
      vertexColors: isStandard(saved, shader) || saved.numbers.has('_WorkflowMode') ? 'ignored' : undefined,
      renderOrder: Math.max(numberOf(saved.fields.m_CustomRenderQueue) - TRANSPARENT_QUEUE, 0),
      otherImages: this.#otherImages(saved, shader, names.texture),
    };
    if (coverage === 'glow') color[3] *= GLOW_ALPHA;
    if (coverage === 'opaque' || coverage === null) color[3] = 1;
    // Screens and lamps are black, with all of their picture in the emission.
    if (saved.keywords.has('_EMISSION') && Math.max(color[0], color[1], color[2]) < DARK) {
      const [red, green, blue] = colorOf(saved.colors.get('_EmissionColor'));
      const texture = this.#texture(saved, '_EmissionMap');
      if (red + green + blue > DARK) return { ...material, color: [red, green, blue, color[3]], texture, unlit: true };
    }
    return { ...material, texture: this.#texture(saved, names.texture) };
  }

  /** Where the shader is unknown, the texture's own settings tell whether its alpha is meant as a shape. */
  #guessCoverage(saved: SavedMaterial, name: string): 'mask' | 'opaque' {
    const guid = saved.textures.get(name)?.link?.guid;
    const path = guid && this.project.pathOf(guid);
    return path && flagOf(this.project.importerOf(path).alphaIsTransparency, false) ? 'mask' : 'opaque';
  }

  #image(path: string): ImageSource {
    return cached(this.#images, path, () => ({ names: [path] }));
  }

  /** They are not drawn, so one that is missing is no fault. */
  #otherImages({ textures }: SavedMaterial, { properties }: ShaderTraits, base: string): ImageSource[] {
    return [...textures].flatMap(([name, { link }]) => {
      const isUsed = link?.guid && name !== base && !isBuiltIn(link) && (properties?.has(name) ?? true);
      const path = isUsed && this.project.pathOf(link.guid);
      return path ? [this.#image(path)] : [];
    });
  }

  #texture(saved: SavedMaterial, name: string): TextureUse | undefined {
    const { link, slot } = saved.textures.get(name) ?? {};
    if (!link || !slot || isBuiltIn(link)) return undefined;
    const path = this.project.locate(link, 'texture', textOf(saved.fields.m_Name));
    // These are filled while the world runs.
    if (!path || /\.(renderTexture|cubemap)$/i.test(path)) return undefined;
    const { wrapU, wrapV, wrapMode } = mapOf(this.project.importerOf(path).textureSettings);
    const wrapOf = (field: UnityValue | undefined): Wrap => WRAPS[numberOf(field ?? wrapMode)] ?? 'repeat';
    const [scaleU, scaleV] = vectorOf(slot.m_Scale, 1);
    const [offsetU, offsetV] = vectorOf(slot.m_Offset);
    const isTiled = scaleU !== 1 || scaleV !== 1 || offsetU !== 0 || offsetV !== 0;
    return {
      image: this.#image(path),
      uvSet: 0,
      uvTransform: isTiled ? [scaleU, 0, 0, scaleV, offsetU, offsetV] : undefined,
      wrap: [wrapOf(wrapU), wrapOf(wrapV)],
    };
  }

  /** The material that a link names, where that is in a text asset. */
  follow(link: AssetLink, user: string): Material | null {
    if (isBuiltIn(link)) return builtInMaterial(link);
    const path = this.project.locate(link, 'material', user);
    return path ? this.read(path, link.fileId, user) : null;
  }
}

const DEFAULT_MATERIAL: Material = {
  name: 'Default-Material',
  color: [0.8, 0.8, 0.8, 1],
  alphaMode: 'opaque',
  cullsBack: true,
};
const DEFAULT_VEIL: Material = { name: 'Default-Particle', color: [1, 1, 1, GLOW_ALPHA], alphaMode: 'blend' };

/** Default-Particle, Default-Line, Default-ParticleSystem and the font material are mostly see-through. */
function builtInMaterial({ fileId }: AssetLink): Material {
  return ['10100', '10301', '10306', '10308'].includes(fileId) ? DEFAULT_VEIL : DEFAULT_MATERIAL;
}
