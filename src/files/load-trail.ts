import type { ReadContext } from '../core/context.ts';
import { pointCount } from '../data/trail/drawing.ts';
import type { TrailJobOptions } from '../data/trail/options.ts';
import { makeTrail, type Trail } from '../data/trail/trail.ts';
import { readDrawing } from './read-drawing.ts';

export interface TrailSource {
  trail: Trail;
  /** What the file holds, before any point is dropped. */
  read: { format: string; strokes: number; points: number };
}

export async function loadTrail(path: string, options: TrailJobOptions, context: ReadContext): Promise<TrailSource> {
  const drawing = await readDrawing(path, context, options.export);
  const trail = context.stage('transform', () => makeTrail(drawing, options));
  if (trail.lines.length === 0) context.warn('empty-drawing', `${context.display(path)} has no points.`);
  const { format, strokes } = drawing;
  return { trail, read: { format, strokes: strokes.length, points: pointCount(strokes) } };
}
