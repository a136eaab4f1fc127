import { mat4 } from 'gl-matrix';
import { loadBrush } from '../capture/brush.ts';
import { type LookOptions, toneOf } from '../capture/slapsplat/options.ts';
import type { ReadContext } from '../core/context.ts';
import { OBJECT_WIDTH, type PackedPart, type PartFrame } from '../data/splat/packed-part.ts';
import { type SplatLayer, type SplatLook, UPRIGHT } from '../render/scene.ts';

function placement({ center, extent }: PartFrame): number[] {
  const scale = extent / OBJECT_WIDTH;
  return Array.from(mat4.scale([], mat4.translate([], UPRIGHT, center), [scale, scale, scale]));
}

/** Packed parts, upright, as the slapsplat material shows them with these options. */
export async function swatchLayers(
  parts: PackedPart[],
  options: LookOptions,
  context: ReadContext,
): Promise<SplatLayer[]> {
  const look: SplatLook = toneOf(options);
  if (look.style === 'brush') look.brush = await loadBrush(options.brush, context);
  return parts.map((part) => ({ part, transform: placement(part), look }));
}
