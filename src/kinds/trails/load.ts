import type { Stats } from '../../core/stats.ts';
import { segmentBounds, segmentsOf } from '../../data/trail/mesh.ts';

import type { TrailSource } from '../../files/load-trail.ts';

export { loadTrail as load } from '../../files/load-trail.ts';

export async function describe({ trail, read }: TrailSource): Promise<Stats> {
  const segments = segmentsOf(trail);
  const bounds = segments.length > 0 ? segmentBounds(trail.points, segments, 0) : null;
  return { kind: 'trail', ...read, segments: segments.length, bounds };
}
