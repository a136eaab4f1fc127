import { mat2d } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { Vec2 } from '../../core/geometry.ts';
import { linearColor } from '../../data/model/color.ts';
import type { ImageSource, Material, TextureUse } from '../../data/model/model.ts';
import type { FbxObject, FbxScene, Properties } from './objects.ts';

/** Where the standard materials, and those of Arnold, Stingray and 3ds Max, take their base colour from. */
const BASE_TEXTURE = /(^|\|)(DiffuseColor|Diffuse|base_?color(_?map)?|TEX_color_map|texmap_diffuse)$/i;
const BASE_COLORS = [
  'Maya|baseColor',
  'Maya|base_color',
  '3dsMax|Parameters|base_color',
  '3dsMax|main|baseColor',
  '3dsMax|main|basecolor',
  'DiffuseColor',
  'Diffuse',
];

/** Exporters derive opacity from other settings, with rounding errors. */
const NEARLY_OPAQUE = 0.995;

/** Plain or layered. */
export const isTexture = (object: FbxObject): boolean => object.element.name.endsWith('Texture');

function pathsOf({ element, properties }: FbxObject): string[] {
  const own = ['RelativeFilename', 'FileName', 'Filename'].map((name) => element.textOf(name));
  // The bitmap shaders of 3ds Max keep theirs among their settings.
  const settings = properties.names().filter((name) => /\|filename$/i.test(name));
  return [...own, ...settings.map((name) => properties.text(name))].filter(Boolean);
}

/** The first texture with a file, through any layers and shader nodes in between. */
function fileTexture(start: FbxObject): FbxObject | undefined {
  const reached = new Set([start]);
  for (const object of reached) {
    if ([object, ...object.attached('Video')].some((holder) => pathsOf(holder).length > 0)) return object;
    for (const link of object.links) if (isTexture(link.object)) reached.add(link.object);
  }
  return undefined;
}

function uvTransformOf(properties: Properties): TextureUse['uvTransform'] {
  function pair(name: string, fallback = 0, sign = 1): Vec2 {
    const [u, v] = properties.vector(name, fallback);
    return [u * sign, v * sign];
  }
  const matrix: TextureUse['uvTransform'] = properties.number('UVSwap', 0) ? [0, 1, 1, 0, 0, 0] : [1, 0, 0, 1, 0, 0];
  mat2d.translate(matrix, matrix, pair('Translation'));
  mat2d.translate(matrix, matrix, pair('TextureRotationPivot'));
  mat2d.rotate(matrix, matrix, (properties.vector('Rotation')[2] * Math.PI) / 180);
  mat2d.translate(matrix, matrix, pair('TextureRotationPivot', 0, -1));
  mat2d.translate(matrix, matrix, pair('TextureScalingPivot'));
  // A scale of zero is an exporter's unset value.
  mat2d.scale(
    matrix,
    matrix,
    pair('Scaling', 1).map((scale) => scale || 1),
  );
  mat2d.translate(matrix, matrix, pair('TextureScalingPivot', 0, -1));
  return mat2d.equals(matrix, mat2d.create()) ? undefined : matrix;
}

/** Exporters disagree on these three settings. As in Unity, a factor or colour of exactly 1 means "unused". */
function opacityOf(material: FbxObject): number {
  const { properties, links } = material;
  if (links.some((link) => link.property.startsWith('Transparen'))) return 1;
  if (properties.has('Opacity')) return Math.min(Math.max(properties.number('Opacity', 1), 0), 1);
  const transparency = ['TransparencyFactor', 'TransparentColor'].map((name) => properties.number(name, 0));
  return 1 - (transparency.find((value) => value > 0 && value < 1) ?? 0);
}

/** Builds the model's list of materials as nodes ask for them. */
export class MaterialTable {
  readonly materials: Material[] = [];
  readonly #indices = new Map<FbxObject | undefined, Map<FbxObject | undefined, number>>();
  readonly #images = new Map<string, ImageSource>();
  /** By path: a file that several textures use is embedded in only one of their videos. */
  readonly #videos = new Map<string, FbxObject[]>();

  constructor(scene: FbxScene) {
    for (const video of scene.objects) {
      if (video.element.name !== 'Video' || !video.element.child('Content')) continue;
      const [path] = pathsOf(video);
      cached(this.#videos, path, () => []).push(video);
    }
  }

  /** -1 where there is neither a material nor, as version 6100 allows, a texture on the polygons. */
  indexOf(material: FbxObject | undefined, polygonTexture: FbxObject | undefined, secondUvName?: string): number {
    const linked = material?.links.find(({ object, property }) => isTexture(object) && BASE_TEXTURE.test(property));
    const texture = linked?.object ?? polygonTexture;
    if (!material && !texture) return -1;
    const variants = cached(this.#indices, material, () => new Map<FbxObject | undefined, number>());
    return cached(variants, texture, () => this.materials.push(this.read(material, texture, secondUvName)) - 1);
  }

  private read(material: FbxObject | undefined, texture: FbxObject | undefined, secondUvName?: string): Material {
    const opacity = material ? opacityOf(material) : 1;
    const colorName = BASE_COLORS.find((name) => material?.properties.has(name)) ?? 'DiffuseColor';
    const color = linearColor(material?.properties.vector(colorName, 0.8) ?? [0.8, 0.8, 0.8], opacity);
    const plain: Material = {
      name: (material ?? texture)?.name ?? '',
      color,
      alphaMode: opacity < NEARLY_OPAQUE ? 'blend' : 'unstated',
    };
    const file = texture && fileTexture(texture);
    if (!file) return plain;

    const { properties } = file;
    const use: TextureUse = {
      image: this.imageOf(file),
      uvSet: secondUvName && properties.text('UVSet') === secondUvName ? 1 : 0,
      uvTransform: uvTransformOf(properties),
      wrap: [
        properties.number('WrapModeU', 0) ? 'clamp' : 'repeat',
        properties.number('WrapModeV', 0) ? 'clamp' : 'repeat',
      ],
    };
    // A texture takes the colour's place; it is not tinted by it.
    return { ...plain, color: [1, 1, 1, opacity], flatColor: color, texture: use };
  }

  private imageOf(texture: FbxObject): ImageSource {
    const own = texture.attached('Video');
    const names = [...new Set([texture, ...own].flatMap(pathsOf))];
    return cached(this.#images, names.join('\n'), () => {
      for (const video of [...own, ...names.flatMap((name) => this.#videos.get(name) ?? [])]) {
        const bytes = video.element.child('Content')?.bytes();
        if (bytes?.length) return { names, bytes };
      }
      return { names };
    });
  }
}
