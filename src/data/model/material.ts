import type { Vec3 } from '../../core/geometry.ts';
import type { Color } from './color.ts';
import type { Shading } from './shading.ts';

/** What the file says of a surface. Guesses that only help a picture are made where the picture is. */
export interface Material {
  name: string;
  /** Multiplies the texture. */
  color: Color;
  /** Takes the place of `color` where the texture cannot be loaded. */
  flatColor?: Color;
  /** The base colour. */
  texture?: TextureUse;
  /** Absent where the format does not say whether vertex colours are shown. They are then sRGB. */
  vertexColors?: 'linear' | 'ignored';

  /** `unstated` where the format has no such flag, so that the texture's alpha decides. */
  alphaMode: 'unstated' | 'opaque' | 'mask' | 'blend';
  /** Less alpha than this is cut away: 0.5 by default for `mask`, and none for `blend`. */
  alphaCutoff?: number;
  /** How a `blend` material meets what is behind it, where it does not simply cover it. */
  blend?: 'add' | 'multiply';
  /** Whether a `blend` material hides what is drawn after it. Absent where the format does not say. */
  writesDepth?: boolean;
  /** Blended materials are drawn from the lowest to the highest: Unity's queue, less 3000. */
  renderOrder?: number;
  /** Whether back faces are hidden. Absent where the format does not say. */
  cullsBack?: boolean;
  cullsFront?: boolean;
  /** Triangles in these unit squares of UV space are hidden: bit `4 * v + u`, for u and v from 0 to 3. */
  hiddenTiles?: { uvSet: 0 | 1; tiles: number };

  /** Shown at its own colour, as a sky or a screen is. */
  unlit?: boolean;
  /** In tangent space, with green pointing up the image, as in glTF and Unity. */
  normal?: { texture: TextureUse; scale: number };
  /** Linear light that is added. The colour multiplies the texture, and may pass 1. */
  emission?: { color: Vec3; texture?: TextureUse };
  /** Absent for a matte surface. */
  metallicRoughness?: MetallicRoughness;
  /** The texture has the specular colour, with the glossiness as its alpha. The numbers multiply it. */
  specularGlossiness?: { specular: Vec3; glossiness: number; texture?: TextureUse };
  /** glTF keeps it in red, channel 0, and Unity in green. */
  occlusion?: { texture: TextureUse; channel: number; strength: number };
  /** The part of the light that passes through it, as through glass. */
  transmission?: number;

  /** A Unity material's shader. The name is absent where the shader is neither in the project nor known to us. */
  shader?: { guid: string; fileId: string; name?: string };
  /** How its own shader lights it, where the fields above cannot tell. */
  shading?: Shading<TextureUse>;
  /** Every image that it uses beside the base colour's, drawn or not. They all take texture memory. */
  otherImages?: ImageSource[];
  /** Features that change its look and that pictures leave out, such as "fur". */
  undrawn?: string[];
}

export interface MetallicRoughness {
  metallic: number;
  roughness: number;
  texture?: TextureUse;
  /**
   * In `gltf`, the default, blue multiplies `metallic` and green `roughness`. In `unity`, red multiplies
   * `metallic` and alpha the smoothness, which is 1 - `roughness`.
   */
  packing?: 'gltf' | 'unity';
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

export interface TextureUse {
  /** Materials that share an image share this object. */
  image: ImageSource;
  uvSet: 0 | 1;
  /** [a, b, c, d, e, f] gives (a u + c v + e, b u + d v + f). Absent for the identity. */
  uvTransform?: [number, number, number, number, number, number];
  wrap: [u: Wrap, v: Wrap];
  /** It holds numbers, as a normal map does, and not sRGB colours. */
  linear?: boolean;
  /** Its texels show as squares when it is enlarged. */
  pixelated?: boolean;
}

/** An image that is still to be found and decoded. */
export interface ImageSource {
  /** Paths as the file gives them, best first: perhaps with the author's drive and backslashes. */
  names: string[];
  /** The encoded image, where the file embeds it. */
  bytes?: Uint8Array;
  /** Where the search for `names` starts: the model's folder, which `readModel` fills in. */
  folder?: string;
}
