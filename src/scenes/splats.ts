import { mat4 } from 'gl-matrix';
import type { ReadContext } from '../core/context.ts';
import { AssetError, messageOf } from '../core/errors.ts';
import type { PictureOptions } from '../options/picture.ts';
import type { SplatPictureOptions } from '../options/splats.ts';
import type { Scene, SceneTexture, SplatLayer, SplatLook } from '../render/scene.ts';
import { defaultBrush } from '../splat/brush.ts';
import { packCapture } from '../splat/pack-capture.ts';
import type { PartFrame } from '../splat/packed-part.ts';
import type { Capture } from '../splat/source.ts';
import { subjectPoints } from './splat-subject.ts';

const OBJECT_WIDTH = 65.535;
const MAX_BRUSH_SIDE = 1024;

async function readBrush(optionPath: string, context: ReadContext): Promise<SceneTexture> {
  const path = context.resolve(optionPath);
  const bytes = context.read(path);
  const { decodeImage } = await import('../formats/image/decode.ts');
  return decodeImage(bytes, MAX_BRUSH_SIDE).catch((error) => {
    throw new AssetError('bad-brush', `The brush ${context.display(path)} cannot be used. ${messageOf(error)}`);
  });
}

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
  if (style === 'brush') look.brush = options.brush ? await readBrush(options.brush, context) : defaultBrush();
  const parts = await packCapture(capture, context);
  if (parts.length === 0) {
    throw new AssetError('nothing-drawn', 'No splat is opaque enough to draw. Lower minOpacity.');
  }
  const splats = parts.map((part): SplatLayer => ({ part, transform: placement(part), look }));
  return { splats, framing: { points: subjectPoints(splats), pitch: 20 } };
}
