import { cached } from '../../core/cached.ts';
import type { ImageSource, Material } from '../../data/model/model.ts';
import type { Look } from '../../data/model/shader-values.ts';
import { numberOf } from '../../formats/unity-yaml/values.ts';
import { type AssetLink, isBuiltIn, keyOf, type UnityProject } from '../project/project.ts';
import { type Profile, profileOf } from './profiles/index.ts';
import { readSavedMaterial, type SavedMaterial } from './saved-material.ts';
import { type ShaderTraits, shaderTraits } from './shaders.ts';
import { ABSENT_IMAGE, SavedValues } from './values.ts';

const TRANSPARENT_QUEUE = 3000;
const MAPS = ['normal', 'emission', 'metallicRoughness', 'specularGlossiness', 'occlusion'] as const;

export const GREY: Material = { name: 'grey', color: [0.5, 0.5, 0.5, 1], alphaMode: 'opaque' };

/** An emission without its map would light all of the surface, so a part whose texture is missing goes whole. */
function withoutAbsentMaps(look: Look): Look {
  const kept = { ...look, texture: look.texture?.image === ABSENT_IMAGE ? undefined : look.texture };
  for (const part of MAPS) if (look[part]?.texture?.image === ABSENT_IMAGE) kept[part] = undefined;
  return kept;
}

/** Turns a project's materials into ours, each by the profile of its shader. */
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
    const shader = link
      ? cached(this.#shaders, keyOf(link), () => shaderTraits(link, this.project))
      : { unknown: true };
    const values = new SavedValues(saved, shader, this.project, (path) => this.#image(path));
    const profile = profileOf(values);
    const look = withoutAbsentMaps(profile.look(values));
    const [red, green, blue, alpha] = look.color;
    const queue = numberOf(saved.fields.m_CustomRenderQueue, -1);
    return {
      ...look,
      name: values.name,
      color: [red, green, blue, look.alphaMode === 'opaque' ? 1 : alpha],
      renderOrder: queue < 0 ? look.renderOrder : queue - TRANSPARENT_QUEUE,
      shader: link ? { guid: link.guid, fileId: link.fileId, name: shader.name } : undefined,
      otherImages: this.#imagesOf(values, profile).filter((image) => image !== look.texture?.image),
    };
  }

  #image(path: string): ImageSource {
    return cached(this.#images, path, () => ({ names: [path] }));
  }

  /** One that is missing and not drawn is no fault. */
  #imagesOf({ saved, shader, texturesRead }: SavedValues, { slots }: Profile): ImageSource[] {
    return [...saved.textures].flatMap(([name, { link }]) => {
      const isSlot = shader.properties?.has(name) ?? slots?.test(name);
      const path =
        link?.guid && !isBuiltIn(link) && (isSlot || texturesRead.has(name)) && this.project.pathOf(link.guid);
      return path ? [this.#image(path)] : [];
    });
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
const DEFAULT_VEIL: Material = { name: 'Default-Particle', color: [1, 1, 1, 0.15], alphaMode: 'blend' };

/** Default-Particle, Default-Line, Default-ParticleSystem and the font material are mostly see-through. */
function builtInMaterial({ fileId }: AssetLink): Material {
  return ['10100', '10301', '10306', '10308'].includes(fileId) ? DEFAULT_VEIL : DEFAULT_MATERIAL;
}
