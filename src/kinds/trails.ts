import type { ReadContext } from '../core/context.ts';
import type { Stats } from '../core/stats.ts';
import { readDrawing } from '../formats/strokes/readers.ts';
import type { TrailJobOptions } from '../options/trails.ts';
import { pointCount } from '../trail/drawing.ts';
import { segmentBounds, segmentsOf } from '../trail/mesh.ts';
import { makeTrail, type Trail } from '../trail/trail.ts';

export interface TrailSource {
  trail: Trail;
  /** What the file holds, before any point is dropped. */
  read: { format: string; strokes: number; points: number };
}

export async function load(path: string, options: TrailJobOptions, context: ReadContext): Promise<TrailSource> {
  const drawing = await readDrawing(path, context, options.export);
  const trail = context.stage('transform', () => makeTrail(drawing, options));
  if (trail.lines.length === 0) context.warn('empty-drawing', `${context.display(path)} has no points.`);
  const { format, strokes } = drawing;
  return { trail, read: { format, strokes: strokes.length, points: pointCount(strokes) } };
}

export async function describe({ trail, read }: TrailSource): Promise<Stats> {
  const segments = segmentsOf(trail);
  const bounds = segments.length > 0 ? segmentBounds(trail.points, segments, 0) : null;
  return { kind: 'trail', ...read, segments: segments.length, bounds };
}
