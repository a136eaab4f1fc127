import { gaussianLayerOf } from '../../capture/gaussian-layer.ts';
import type { LookOptions } from '../../capture/slapsplat/options.ts';
import type { VrchatOptions } from '../../capture/vrchat/options.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Shipped } from '../../core/descriptors.ts';
import { AssetError } from '../../core/errors.ts';
import type { Options } from '../../core/options.ts';
import type { Capture } from '../../data/splat/source.ts';
import { isBaked } from '../../formats/vrchat/baked-source.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { frameCapture } from '../../preview/splat/frame.ts';
import type { SplatPictureOptions } from '../../preview/splat/options.ts';
import type { Layers, Scene } from '../../render/scene.ts';

type SceneOptions = PictureOptions & SplatPictureOptions & { ships?: Shipped };

async function swatches(capture: Capture, options: Options, context: OutputContext): Promise<Layers> {
  const [{ shippedSplats }, { packCapture }, { swatchLayers }] = await Promise.all([
    import('../../capture/fit/shipped.ts'),
    import('../../capture/pack-capture.ts'),
    import('../../preview/swatch-layers.ts'),
  ]);
  const shipped = await shippedSplats(capture, options, context);
  const parts = await packCapture(shipped.capture, context, { sh: Boolean(options.sh) });
  return { splats: await swatchLayers(parts, options as LookOptions, context) };
}

/** What the picture's options say of the look themselves. */
function ownLookOf({ style, brush, brightness, gamma, emission }: SceneOptions): Options {
  const own = Object.entries({ style: style ?? (brush && 'brush'), brush, brightness, gamma, emission });
  return Object.fromEntries(own.filter(([, value]) => value !== undefined));
}

/** The picture's own look wins over what the job ships. With neither, it shows the Gaussians. */
async function layersOf(capture: Capture, options: SceneOptions, context: OutputContext): Promise<Layers> {
  const { style, ships } = options;
  const look = ownLookOf(options);
  const hasLook = Object.keys(look).length > 0;
  if (!hasLook && (ships ? ships.output === 'vrchat' : isBaked(capture))) {
    const { bakedLayers, shippedLayers } = await import('../../preview/vrchat-layers.ts');
    if (ships) return shippedLayers(capture, ships.options as VrchatOptions, context);
    if (isBaked(capture)) return bakedLayers(capture, context);
  }
  if (style === 'gaussian' || !(ships || hasLook)) return { gaussians: [await gaussianLayerOf(capture, context)] };
  const shipped: Options = ships?.output === 'slapsplat' ? ships.options : { sh: true };
  // A fit is for plain swatches.
  const fit = shipped.fit && (look.style === undefined || look.style === (shipped.style ?? 'swatch'));
  return swatches(capture, { ...shipped, ...look, fit }, context);
}

export async function buildScene(capture: Capture, options: SceneOptions, context: OutputContext): Promise<Scene> {
  const layers = await layersOf(capture, options, context);
  if (!layers.splats?.length && !layers.gaussians?.some(({ count }) => count > 0)) {
    throw new AssetError('nothing-drawn', 'No splat is opaque enough to draw. Lower minOpacity.');
  }
  return { ...layers, framing: await frameCapture(capture, context) };
}

/** The Gaussians, for a gallery to set beside a picture of an output that has a likeness to them. */
export async function buildOriginal(
  capture: Capture,
  options: SceneOptions,
  context: OutputContext,
): Promise<Scene | undefined> {
  const { ships } = options;
  const hasLikeness = ships?.output === 'vrchat' || ships?.options.fit;
  if (!hasLikeness || Object.keys(ownLookOf(options)).length > 0) return undefined;
  return buildScene(capture, { ...options, style: 'gaussian' }, context);
}
