import { mat4 } from 'gl-matrix';
import { type Size, viewProjection } from './camera.ts';
import type { Layers, Orbit } from './scene.ts';

const BAND_PIXELS = 2 ** 22;

/** A rectangle of a picture, in pixels from its top left. */
export interface Area extends Size {
  left: number;
  top: number;
}

/**
 * The part of the picture in which anything can be drawn. A software adapter pays for every pixel that it
 * clears, resolves and reads back, and a standing figure covers a third of them.
 */
export function screenArea(scene: Layers, orbit: Orbit, size: Size): Area {
  const whole = { left: 0, top: 0, width: size.width, height: size.height };
  const { meshes = [], ...otherLayers } = scene;
  if (Object.values(otherLayers).some((layers) => layers?.length)) return whole;
  let [leastX, leastY, mostX, mostY] = [1, 1, -1, -1];
  let padding = 0;
  for (const { positions, transform, batches } of meshes) {
    if (transform && transform.length > 16) return whole;
    let nearest = Infinity;
    const toClip = viewProjection(orbit, size);
    if (transform) mat4.multiply(toClip, toClip, transform);
    for (let at = 0; at < positions.length; at += 3) {
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      const depth = toClip[3] * x + toClip[7] * y + toClip[11] * z + toClip[15];
      if (depth <= 0) return whole;
      if (depth < nearest) nearest = depth;
      const screenX = (toClip[0] * x + toClip[4] * y + toClip[8] * z + toClip[12]) / depth;
      const screenY = (toClip[1] * x + toClip[5] * y + toClip[9] * z + toClip[13]) / depth;
      if (screenX < leastX) leastX = screenX;
      if (screenX > mostX) mostX = screenX;
      if (screenY < leastY) leastY = screenY;
      if (screenY > mostY) mostY = screenY;
    }
    const unitsToScreen = Math.hypot(toClip[1], toClip[5], toClip[9]) / nearest;
    for (const { material } of batches) {
      const { width: { scale = 0 } = {}, onScreen } = material.shading?.outline ?? {};
      padding = Math.max(padding, Math.abs(scale) * (onScreen ? 1 : unitsToScreen) * size.height);
    }
  }
  const [left, width] = pixelSpan(leastX, mostX, size.width, padding);
  const [top, height] = pixelSpan(-mostY, -leastY, size.height, padding);
  return width > 0 && height > 0 ? { left, top, width, height } : whole;
}

/** `padding` is in pixels, for outlines, which stand outside the vertices. */
function pixelSpan(least: number, most: number, pixels: number, padding: number): [start: number, length: number] {
  const start = Math.max(0, Math.floor(((least + 1) / 2) * pixels - padding) - 1);
  const end = Math.min(pixels, Math.ceil(((most + 1) / 2) * pixels + padding) + 1);
  return [start, end - start];
}

/** Maps a picture's clip space to that of a target which holds just `area` of it. */
export function cropMatrix(area: Area, { width, height }: Size): mat4 {
  const crop = mat4.fromTranslation(
    [],
    [(width - area.width - 2 * area.left) / area.width, (area.height + 2 * area.top - height) / area.height, 0],
  );
  return mat4.scale(crop, crop, [width / area.width, height / area.height, 1]);
}

/** Slices an area so that a poster needs no more of the GPU's memory than a screenful: 32 bytes a pixel. */
export function bandsOf(area: Area): Area[] {
  const rows = Math.floor(BAND_PIXELS / area.width);
  return Array.from({ length: Math.ceil(area.height / rows) }, (_, band) => ({
    ...area,
    top: area.top + band * rows,
    height: Math.min(rows, area.height - band * rows),
  }));
}
