import { mat4 } from 'gl-matrix';
import { boundsOf } from '../data/model/bounds.ts';
import { greatestFocal, type Size, slopeOf, viewProjection } from './camera.ts';
import { widestOf } from './mesh-coats.ts';
import { isPlain } from './mesh-scene.ts';
import type { Layers, Orbit, SceneMesh } from './scene.ts';

const BAND_PIXELS = 2 ** 22;
const STRIP_ROWS = 16;

/** A rectangle of a picture, in pixels from its top left. */
export interface Area extends Size {
  left: number;
  top: number;
}

/** An area that is drawn at once. If it has `strips`, nothing shows outside them. */
export interface Patch {
  area: Area;
  strips?: Area[];
}

/** Each vertex's column and row in the picture. Null if one is behind the eye. */
function project(positions: Float32Array, toClip: Float64Array, width: number, height: number): Float32Array | null {
  const points = new Float32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    const depth = toClip[3] * x + toClip[7] * y + toClip[11] * z + toClip[15];
    if (depth <= 0) return null;
    points[at] = (0.5 + (toClip[0] * x + toClip[4] * y + toClip[8] * z + toClip[12]) / depth / 2) * width;
    points[at + 1] = (0.5 - (toClip[1] * x + toClip[5] * y + toClip[9] * z + toClip[13]) / depth / 2) * height;
    points[at + 2] = depth;
  }
  return points;
}

/** Widens `spans`, the left and the right end of each strip of rows, to hold the triangles and `padding` around them. */
function cover(spans: Float32Array, points: Float32Array, indices: Uint32Array, padding: number): void {
  for (let at = 0; at < indices.length; at += 3) {
    const first = indices[at] * 3;
    const second = indices[at + 1] * 3;
    const third = indices[at + 2] * 3;
    const left = Math.min(points[first], points[second], points[third]) - padding;
    const right = Math.max(points[first], points[second], points[third]) + padding;
    const top = Math.max(Math.min(points[first + 1], points[second + 1], points[third + 1]) - padding, 0);
    const bottom = Math.max(points[first + 1], points[second + 1], points[third + 1]) + padding;
    for (
      let span = Math.floor(top / STRIP_ROWS) * 2;
      span < spans.length && span * STRIP_ROWS <= bottom * 2;
      span += 2
    ) {
      if (left < spans[span]) spans[span] = left;
      if (right > spans[span + 1]) spans[span + 1] = right;
    }
  }
}

/** False where the mesh may be anywhere. */
function coverMesh(spans: Float32Array, mesh: SceneMesh, orbit: Orbit, size: Size): boolean {
  const { positions, indices, transform, batches } = mesh;
  if (!isPlain(mesh)) return false;
  const toClip = Float64Array.from(viewProjection(orbit, size));
  if (transform) mat4.multiply(toClip, toClip, transform);
  const points = project(positions, toClip, size.width, size.height);
  if (!points) return false;
  // Outlines stand outside the vertices.
  const outlines = batches.flatMap(({ material }) => material.shading?.outline ?? []);
  const unitsToScreen =
    outlines.length > 0 ? Math.hypot(toClip[1], toClip[5], toClip[9]) / boundsOf([points]).min[2] : 0;
  const widths = outlines.map((outline) => widestOf(outline) * (outline.onScreen ? 1 : unitsToScreen));
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  cover(spans, points, indices, 1.5 + widest * slopeOf(orbit.fieldOfView) * greatestFocal(orbit, size));
  return true;
}

/** Each strip's span that holds anything, as a rectangle within the picture. */
function stripsOf(spans: Float32Array, { width, height }: Size): Area[] {
  return Array.from({ length: spans.length / 2 }, (_, strip) => {
    const [left, top] = [Math.max(Math.floor(spans[strip * 2]), 0), strip * STRIP_ROWS];
    const right = Math.min(Math.ceil(spans[strip * 2 + 1]), width);
    return { left, top, width: right - left, height: Math.min(STRIP_ROWS, height - top) };
  }).filter((strip) => strip.width > 0);
}

function areaAround(strips: Area[]): Area {
  const [{ top }, last] = [strips[0], strips[strips.length - 1]];
  const left = Math.min(...strips.map((strip) => strip.left));
  const right = Math.max(...strips.map((strip) => strip.left + strip.width));
  return { left, top, width: right - left, height: last.top + last.height - top };
}

/**
 * The parts of the picture in which anything can be drawn. A software adapter pays for every pixel that it
 * clears, resolves and reads back, and a standing figure covers a sixth of them.
 */
export function patchesOf({ meshes = [], ...otherLayers }: Layers, orbit: Orbit, size: Size): Patch[] {
  const spans = Float32Array.from({ length: Math.ceil(size.height / STRIP_ROWS) * 2 }, (_, at) =>
    at % 2 ? -Infinity : Infinity,
  );
  const isBounded =
    !Object.values(otherLayers).some((layers) => layers?.length) &&
    meshes.every((mesh) => coverMesh(spans, mesh, orbit, size));
  const strips = isBounded ? stripsOf(spans, size) : [];
  const whole = { left: 0, top: 0, width: size.width, height: size.height };
  if (strips.length === 0) return bandsOf(whole).map((area) => ({ area }));
  return bandsOf(areaAround(strips)).map((area) => ({
    area,
    strips: strips.filter(({ top }) => top >= area.top && top < area.top + area.height),
  }));
}

/** Maps a picture's clip space to that of a target which holds just `area` of it. */
export function cropMatrix(area: Area, { width, height }: Size): mat4 {
  const crop = mat4.fromTranslation(
    [],
    [(width - area.width - 2 * area.left) / area.width, (area.height + 2 * area.top - height) / area.height, 0],
  );
  return mat4.scale(crop, crop, [width / area.width, height / area.height, 1]);
}

/** Slices an area, between strips, so that a poster needs no more of the GPU's memory than a screenful: 32 bytes a pixel. */
function bandsOf(area: Area): Area[] {
  const rows = STRIP_ROWS * Math.floor(BAND_PIXELS / area.width / STRIP_ROWS);
  return Array.from({ length: Math.ceil(area.height / rows) }, (_, band) => ({
    ...area,
    top: area.top + band * rows,
    height: Math.min(rows, area.height - band * rows),
  }));
}
