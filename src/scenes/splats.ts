import { mat4 } from 'gl-matrix';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { PictureOptions } from '../options/picture.ts';
import type { SplatPictureOptions } from '../options/splats.ts';
import type { Scene, SplatLayer, SplatLook } from '../render/scene.ts';
import { loadBrush } from '../splat/brush.ts';
import { packCapture } from '../splat/pack-capture.ts';
import type { PartFrame } from '../splat/packed-part.ts';
import type { Capture } from '../splat/source.ts';
import { OBJECT_WIDTH } from '../splat/swatch/part.ts';
import { frameSubject } from './splat/subject.ts';

/** A half turn about X takes a PLY's Y-down axes to the scene's. */
function placement({ center: [x, y, z], extent }: PartFrame): number[] {
  const scale = extent / OBJECT_WIDTH;
  return Array.from(mat4.scale([], mat4.fromTranslation([], [x, -y, -z]), [scale, -scale, -scale]));
}

export async function buildScene(
  capture: Capture,
  options: PictureOptions & SplatPictureOptions,
  context: ReadContext,
): Promise<Scene> {
  const { style = options.brush ? 'brush' : 'swatch', brightness, gamma, emission } = options;
  const look: SplatLook = { style, brightness, gamma, emission };
  if (style === 'brush') look.brush = await loadBrush(options.brush, context);
  const parts = await packCapture(capture, context);
  if (parts.length === 0) {
    throw new AssetError('nothing-drawn', 'No splat is opaque enough to draw. Lower minOpacity.');
  }
  const splats = parts.map((part): SplatLayer => ({ part, transform: placement(part), look }));
  return { splats, framing: frameSubject(splats) };
}
