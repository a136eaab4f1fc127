import type { Model } from '../data/model/model.ts';
import type { Reduction } from '../data/model/reduction.ts';

/** A loaded `models:` input, as its outputs receive it. */
export interface ModelSource {
  path: string;
  /** Posed as the job asks, upright and facing +Z. Take its materials from `materialsOf`. */
  model: Model;
  /** The same before it was stood upright. */
  unturned: Model;
  /** How much smaller its mesh outputs are to be. */
  reduction?: Reduction;
  /** The image files that replace materials' textures, by material name. */
  materialTextures: Map<string, string>;
}
