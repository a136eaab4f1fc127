import type { Reduction } from '../data/model/reduction.ts';
import type { AvatarOptions } from './options.ts';
import type { Figure, Posed } from './posing/figure.ts';
import type { Census } from './ranking/census.ts';

/** A loaded `models:` input, posed as the job asks. Take its materials from `materialsOf`. */
export interface ModelSource extends Posed {
  path: string;
  /** As it was before any pose, with its humanoid map. */
  figure: Figure;
  /** The job's. */
  options: AvatarOptions;
  /** The image files that replace materials' textures, by material name. */
  materialTextures: Map<string, string>;
  /** Absent for a bare model, which has no components. */
  census?: Census;
  /** How much smaller its mesh outputs are to be. */
  reduction?: Reduction;
}
