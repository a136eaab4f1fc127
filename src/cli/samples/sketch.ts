import { zipSync } from 'fflate';
import type { Stroke } from '../../data/trail/drawing.ts';

const TILT_HEADER = Buffer.from('tilT\x10\0\x01\0\0\0\0\0\0\0\0\0', 'latin1');
/** Flags, seed and layer for a stroke; pressure and time for a point. */
const STROKE_MASK = 0b11001;
const POINT_MASK = 0b11;
const POINT_FLOATS = 9;

/** The strokes, each in its first colour, as Open Brush's `data.sketch`. */
export function sampleSketch(strokes: (Stroke & { layer?: number })[]): Uint8Array {
  const parts = strokes.flatMap(({ positions, width, colors, layer = 0 }) => {
    const points = new Float32Array((positions.length / 3) * POINT_FLOATS);
    for (let at = 0; at < positions.length; at++)
      points[Math.floor(at / 3) * POINT_FLOATS + (at % 3)] = positions[at] * 10;
    const counts = Uint32Array.of(STROKE_MASK, POINT_MASK, 0, 0, layer, positions.length / 3);
    return [Float32Array.of(0, ...colors[0], 1, width * 10), counts, points];
  });
  const header = Uint32Array.of(0xc576a5cd, 5, 0, 0, strokes.length);
  return Buffer.concat([header, ...parts].map(({ buffer }) => new Uint8Array(buffer)));
}

/** A `.tilt` file. Open Brush stores its entries without compressing them. */
export function sampleTilt(sketch: Uint8Array, metadata: object = {}): Uint8Array {
  const files = { 'data.sketch': sketch, 'metadata.json': Buffer.from(JSON.stringify(metadata)) };
  return Buffer.concat([TILT_HEADER, zipSync(files, { level: 0, mtime: '2020-01-01T12:00:00' })]);
}
