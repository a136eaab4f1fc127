import { cached } from '../../core/cached.ts';
import { mapOf, numberOf } from '../../formats/unity-yaml/values.ts';
import { readSavedMaterial, type SavedMaterial } from '../materials/saved-material.ts';
import type { GameObject } from './hierarchy.ts';
import { type AssetLink, isBuiltIn, keyOf, type UnityProject } from './project.ts';

/** `Custom/VRCMarker/Trail Renderer`. */
export const TRAIL_SHADER_GUID = 'af0dc8b09e160004385a14f815a3aa3c';

export interface EffectMaterial {
  numbers: Record<string, number>;
  colors: Record<string, number[]>;
  keywords: string[];
  /** The files of the textures that are in the project. */
  textures: Record<string, string>;
}

/** A renderer whose shader makes the shapes, so that its mesh alone shows nothing: splats, or a trail. */
export interface Effect {
  kind: 'slapsplat' | 'vrchat' | 'trail';
  name: string;
  /** From the object's space, on Unity's axes, to the scene's. */
  matrix: number[];
  /** The mesh's file. */
  mesh: string;
  materials: EffectMaterial[];
}

export type UnplacedEffect = Omit<Effect, 'matrix'>;

/** Splat materials are told by their data, since people copy and edit the shaders. */
function kindOf({ shader, textures }: SavedMaterial): Effect['kind'] | null {
  const has = (name: string): boolean => Boolean(textures.get(name)?.link);
  if (has('_GeoData') && has('_OrderData')) return 'slapsplat';
  if (has('_Tables')) return 'vrchat';
  return shader?.guid === TRAIL_SHADER_GUID ? 'trail' : null;
}

export class EffectFinder {
  readonly #materials = new Map<string, SavedMaterial | null>();

  constructor(private readonly project: UnityProject) {}

  /** Null for an ordinary renderer. */
  effectOf({ name, mesh: meshLink, materials: links }: GameObject): UnplacedEffect | null {
    const mesh = this.#fileOf(meshLink, /\.asset$/i);
    const first = mesh ? this.#saved(links[0]) : null;
    const kind = first && kindOf(first);
    if (!mesh || !first || !kind) return null;
    return { kind, name, mesh, materials: links.map((link) => this.#plain(this.#saved(link) ?? first, name)) };
  }

  /** What is missing or damaged is left for the ordinary reader to report. */
  #fileOf(link: AssetLink | null | undefined, ending: RegExp): string | null {
    const path = link?.guid && !isBuiltIn(link) ? this.project.pathOf(link.guid) : null;
    return path && ending.test(path) && this.project.context.typeOf(path) === 'file' ? path : null;
  }

  #saved(link: AssetLink | null | undefined): SavedMaterial | null {
    if (!link) return null;
    return cached(this.#materials, keyOf(link), () => {
      const path = this.#fileOf(link, /\.mat$/i);
      try {
        return path ? readSavedMaterial(path, link.fileId, this.project) : null;
      } catch (error) {
        return this.project.noteUnreadable(path as string, error);
      }
    });
  }

  #plain({ numbers, colors, keywords, textures }: SavedMaterial, user: string): EffectMaterial {
    const files = [...textures].flatMap(([name, { link }]) => {
      // The stock brush is part of slapsplat's project, which a preview can do without.
      const path = link && (name === '_Swatch' ? this.#fileOf(link, /./) : this.project.locate(link, 'texture', user));
      return path ? [[name, path]] : [];
    });
    const channelsOf = (color: ReturnType<typeof mapOf>): number[] =>
      [...'rgba'].map((channel) => numberOf(color[channel]));
    return {
      numbers: Object.fromEntries([...numbers].map(([name, value]) => [name, numberOf(value)])),
      colors: Object.fromEntries([...colors].map(([name, value]) => [name, channelsOf(mapOf(value))])),
      keywords: [...keywords],
      textures: Object.fromEntries(files),
    };
  }
}
