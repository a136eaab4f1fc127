import type { ReadContext } from '../../core/context.ts';
import type { Color, ImageSource, Material } from '../../data/model/model.ts';
import { readImage, warnOfImage } from '../../files/images.ts';
import { decodeImage } from '../../formats/image/decode.ts';
import { readImageHeader } from '../../formats/image/header.ts';
import type { SceneMaterial, SceneMesh, SceneTexture } from '../../render/scene.ts';
import type { MergedGeometry } from './merge.ts';
import { areaOf, metresPerRepeat, sampleRun } from './texture-need.ts';

/** How fine textures have to be. */
export interface TextureDetail {
  /** How large a metre is in the picture. */
  pixelsPerMetre: number;
  maxSide: number;
}

const [DARK, GREY] = [0.01, 0.5];
const LEAST_SIDE = 64;
const RENDERER_MAX_SIDE = 4096;
/** All the textures of one mesh, in texels: 256 MB. Past it, each is made smaller. */
const MOST_TEXELS = 2 ** 26;
/** A texture with no solid texel erases what it covers. That was not meant if it covers this much of the model. */
const NEARLY_ALL = 0.9;

/** The same mapping for UVs that count v from the top. */
function uvTransformOf({ texture }: Material): SceneMaterial['uvTransform'] {
  if (!texture?.uvTransform) return undefined;
  const [uFromU, vFromU, uFromV, vFromV, uOffset, vOffset] = texture.uvTransform;
  return [uFromU, -vFromU, -uFromV, vFromV, uFromV + uOffset, 1 - vFromV - vOffset];
}

/** `side` is what a square image would need. The result is the nearest halving of the image. */
async function loadTexture(
  image: ImageSource,
  side: number,
  maxSide: number,
  context: ReadContext,
): Promise<SceneTexture | null> {
  const found = readImage(image, context);
  if (!found) return null;
  const { width = 1, height = 1 } = readImageHeader(found.bytes) ?? {};
  const longSide = side * Math.sqrt(Math.max(width / height, height / width));
  const limit = Math.min(Math.max(longSide * Math.SQRT2, LEAST_SIDE), maxSide, RENDERER_MAX_SIDE);
  const onFlaw = (cause: string): void =>
    context.warn(
      'flawed-texture',
      `The texture "${found.name}" may be damaged (${cause}). Check it, and save it again.`,
    );
  try {
    return await context.stage('decode', () => decodeImage(found.bytes, limit, onFlaw));
  } catch (error) {
    return warnOfImage(found.name, error, context);
  }
}

/** 3ds Max and Maya leave black under a texture, which alone would show only a silhouette. */
function flatColorOf({ color, flatColor }: Material): Color {
  if (!flatColor) return color;
  return Math.max(...flatColor.slice(0, 3)) > DARK ? flatColor : [GREY, GREY, GREY, flatColor[3]];
}

function hasSolidTexel({ pixels }: SceneTexture): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] >= 128) return true;
  return false;
}

/** Gives merged geometry its batches. Only the images that it draws are read, one at a time. */
export async function dressGeometry(
  geometry: MergedGeometry,
  detail: TextureDetail,
  context: ReadContext,
): Promise<SceneMesh> {
  const { runs, ...arrays } = geometry;
  const samples = runs.map((run) => sampleRun(geometry, run));
  const sides = new Map<ImageSource, number>();
  for (const [index, { material }] of runs.entries()) {
    const image = material.texture?.image;
    const side = metresPerRepeat(samples[index]) * detail.pixelsPerMetre || 0;
    if (image) sides.set(image, Math.max(sides.get(image) ?? 0, side));
  }
  const maxSide = Math.min(Math.max(detail.maxSide, LEAST_SIDE), Math.sqrt(MOST_TEXELS / sides.size));
  const textures = new Map<ImageSource | undefined, SceneTexture | null>();
  for (const [image, side] of sides) textures.set(image, await loadTexture(image, side, maxSide, context));

  const faint = new Set(
    [...textures].flatMap(([image, texture]) => (texture && !hasSolidTexel(texture) ? [image] : [])),
  );
  const erased = samples.filter((_, index) => faint.has(runs[index].material.texture?.image));
  const unstated = areaOf(erased.flat()) > areaOf(samples.flat()) * NEARLY_ALL ? 'opaque' : 'cutout';
  const alphas = { unstated, mask: 'cutout', opaque: 'opaque', blend: 'blend' } as const;
  const batches = runs.map(({ material, firstIndex, indexCount, hasColors }) => {
    const texture = textures.get(material.texture?.image) ?? undefined;
    const [red, green, blue, alpha] = texture ? material.color : flatColorOf(material);
    const dressed: SceneMaterial = {
      color: [red, green, blue, material.alphaMode === 'unstated' ? 1 : alpha],
      alpha: alphas[material.alphaMode],
      cutoff: material.alphaCutoff,
      texture,
      wrap: material.texture?.wrap,
      uvTransform: uvTransformOf(material),
      vertexColors: hasColors,
      unlit: material.unlit,
      frontOnly: material.cullsBack,
    };
    return { firstIndex, indexCount, material: dressed };
  });
  return { ...arrays, batches };
}
