import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { flatColorOf } from '../../data/model/flat-color.ts';
import type { ImageSource, TextureUse } from '../../data/model/model.ts';
import { replaceImages, type Shading, type Step } from '../../data/model/shading.ts';
import type { SceneImage, SceneMaterial, SceneMesh, SceneTexture } from '../../render/mesh-scene.ts';
import type { MaterialRun, MergedGeometry } from './merge.ts';
import { drawnTextures, lookUpTextures, type Surface, surfaceOf } from './surface.ts';
import { type Sample, sampleRun, sideNeeded, type TextureDetail } from './texture-need.ts';
import { loadTextures } from './textures.ts';
import { warnOfUndrawn } from './undrawn.ts';

/** A texture with no solid texel erases what it covers. That was not meant if it covers this much of the model. */
const NEARLY_ALL = 0.9;
/** For matcaps and ramps, which do not lie on the surface. */
const LOOK_UP_SIDE = 256;
/** Maps that only vary the light, such as normals and roughness, show no gain from more of the colour's detail. */
const LIGHTING_DETAIL = 0.5;
/** How much of clear glass is drawn, so that it neither hides what is behind it nor vanishes. */
const GLASS_ALPHA = 0.25;

type Textures = Map<ImageSource, SceneTexture | null>;

/** The same mapping for UVs that count v from the top. */
function uvTransformOf({ uvTransform }: TextureUse): SceneImage['uvTransform'] {
  if (!uvTransform) return undefined;
  const [uFromU, vFromU, uFromV, vFromV, uOffset, vOffset] = uvTransform;
  return [uFromU, -vFromU, -uFromV, vFromV, uFromV + uOffset, 1 - vFromV - vOffset];
}

function hasSolidTexel({ pixels }: SceneTexture): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] >= 128) return true;
  return false;
}

/** Whether every texel's red and green are this byte, and its blue the other, or nearly. */
function isPlain({ pixels }: SceneTexture, redAndGreen: number, blue: number): boolean {
  for (let at = 0; at < pixels.length; at += 4) {
    const offRedOrGreen = Math.max(Math.abs(pixels[at] - redAndGreen), Math.abs(pixels[at + 1] - redAndGreen));
    if (offRedOrGreen > 1 || Math.abs(pixels[at + 2] - blue) > 1) return false;
  }
  return true;
}

/** A step whose texture is missing is left out. So is the black or flat stand-in that VRoid puts in each empty slot. */
function dressSurface({ texture, normal, shading }: Surface, textures: Textures): Partial<SceneMaterial> {
  const imageOf = (use: TextureUse): SceneImage | undefined => {
    const { image, ...reading } = use;
    const loaded = textures.get(image);
    return loaded ? { ...loaded, ...reading, uvTransform: uvTransformOf(use) } : undefined;
  };
  const isWhole = (part: unknown): boolean => drawnTextures(part).every(({ image }) => textures.get(image));
  const addsNothing = (step: Step<TextureUse>): boolean => {
    const added = step.kind === 'layer' && step.blend === 'add' && step.texture && imageOf(step.texture);
    return Boolean(added && isPlain(added, 0, 0));
  };
  const [retouch, paint, finish] = [shading.retouch, shading.paint, shading.finish].map((steps) =>
    steps?.filter((step) => isWhole(step) && !addsNothing(step)),
  );
  const outline = isWhole(shading.outline?.width) ? shading.outline : undefined;
  const bumps = normal && imageOf(normal.texture);
  return {
    texture: texture && imageOf(texture),
    normal: bumps && !isPlain(bumps, 128, 255) ? { texture: bumps, scale: normal.scale } : undefined,
    shading: replaceImages<TextureUse, Shading<SceneImage>>(
      { ...shading, retouch, paint, finish, outline },
      'image',
      imageOf,
    ),
  };
}

function dressMaterial(
  { material, hasColors }: MaterialRun,
  textures: Textures,
  unstated: 'opaque' | 'cutout',
): SceneMaterial {
  const { alphaMode, transmission = 0 } = material;
  const surface = dressSurface(surfaceOf(material), textures);
  const [red, green, blue, alpha] = surface.texture ? material.color : flatColorOf(material);
  const alphas = { unstated, mask: 'cutout', opaque: 'opaque', blend: 'blend' } as const;
  const opacity = alphaMode === 'mask' || alphaMode === 'blend' ? alpha : 1;
  return {
    ...surface,
    color: [red, green, blue, opacity * (1 - transmission * (1 - GLASS_ALPHA))],
    alpha: transmission > 0 ? 'blend' : alphas[alphaMode],
    cutoff: transmission > 0 ? undefined : material.alphaCutoff,
    blend: material.blend,
    writesDepth: material.writesDepth,
    vertexColors: hasColors,
    frontOnly: material.cullsBack,
    backOnly: material.cullsFront,
  };
}

const areaOf = (samples: Sample[]): number => samples.reduce((sum, { area }) => sum + area, 0);

/** Gives geometries their batches. Only the images that they draw are read, and no finer than `detail` asks. */
export async function dressGeometries(
  geometries: MergedGeometry[],
  detail: TextureDetail,
  context: ReadContext,
): Promise<SceneMesh[]> {
  const sampled = geometries.flatMap((geometry) =>
    geometry.runs.map((run) => ({ material: run.material, samples: sampleRun(geometry, run, detail) })),
  );
  const sides = new Map<ImageSource, number>();
  for (const { material, samples } of sampled) {
    const surface = surfaceOf(material);
    const lookUps = lookUpTextures(surface.shading);
    for (const use of drawnTextures(surface)) {
      const side = lookUps.includes(use)
        ? LOOK_UP_SIDE
        : sideNeeded(samples, use) * (use.linear ? LIGHTING_DETAIL : 1) || 0;
      sides.set(use.image, Math.max(sides.get(use.image) ?? 0, side));
    }
  }
  const textures = await loadTextures(sides, context);
  warnOfUndrawn(
    sampled.map(({ material }) => material),
    context,
  );

  const faint = new Map<SceneTexture, boolean>();
  const erased = sampled.filter(({ material: { texture, alphaMode } }) => {
    const loaded = alphaMode === 'unstated' && texture && textures.get(texture.image);
    return loaded && cached(faint, loaded, () => !hasSolidTexel(loaded));
  });
  const [erasedArea, area] = [erased, sampled].map((runs) => areaOf(runs.flatMap(({ samples }) => samples)));
  const unstated = erasedArea > area * NEARLY_ALL ? 'opaque' : 'cutout';
  return geometries.map(({ runs, ...arrays }) => ({
    ...arrays,
    batches: runs.map((run) => {
      const { hasColors: _, ...batch } = run;
      return { ...batch, material: dressMaterial(run, textures, unstated) };
    }),
  }));
}
