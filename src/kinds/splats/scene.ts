import { mat4 } from 'gl-matrix';
import { loadBrush } from '../../capture/brush.ts';
import { packCapture } from '../../capture/pack-capture.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import { OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import type { Capture } from '../../data/splat/source.ts';
import type { PictureOptions } from '../../preview/options.ts';
import type { SplatPictureOptions } from '../../preview/splat/options.ts';
import { frameSubject } from '../../preview/splat/subject.ts';
import type { Scene, SplatLayer, SplatLook } from '../../render/scene.ts';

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
