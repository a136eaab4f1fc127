import type { Color, Material } from '../../data/model/model.ts';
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
  colour: Color;
  alpha: Material['alphaMode'];
}

const ALPHA_MODES: unknown[] = ['opaque', 'mask', 'blend'];

function materialOf({ material, texture, colour: color, alpha }: SidecarSubmesh): Material {
  const [red = 1, green = 1, blue = 1, opacity = 1] = color.filter(Number.isFinite);
  return {
    name: String(material ?? 'Material'),
    color: [red, green, blue, opacity],
    alphaMode: ALPHA_MODES.includes(alpha) ? alpha : 'unstated',
    texture: texture ? { image: { names: [String(texture)] }, uvSet: 0, wrap: ['repeat', 'repeat'] } : undefined,
  };
}

/** The materials that a sidecar's text gives to one image. Undefined if it is damaged or does not list it. */
export function materialsInSidecar(text: string, image: string): Material[] | undefined {
  try {
    const { parts }: Sidecar = JSON.parse(text);
    return parts.find((part) => part.image === image)?.submeshes.map(materialOf);
  } catch {
    return undefined;
  }
}
