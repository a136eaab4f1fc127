import type { Colour, Material } from '../../model/model.ts';
import type { UpAxis } from './codec.ts';

export const SIDECAR_SUFFIX = '.dmi.json';

/** `.dmi.json`: what goes with each image. File names are those beside it. */
export interface Sidecar {
  version: 1;
  up: UpAxis;
  parts: SidecarPart[];
}

export interface SidecarPart {
  image: string;
  formatVersion: 2 | 3;
  side: number;
  vertices: number;
  triangles: number;
  /** In the order of the importer's material slots. */
  submeshes: SidecarSubmesh[];
}

export interface SidecarSubmesh {
  material: string | null;
  triangles: number;
  texture: string | null;
  /** Linear. It multiplies the texture. */
  colour: Colour;
  alpha: Material['alphaMode'];
}
