import type { SplatSource } from '../../data/splat/source.ts';
import type { Level } from './layout.ts';

/** A source that was read from a level. While its `open` is still the one noted here, no job has changed its splats. */
export interface BakedSource extends SplatSource {
  baked: { level: Level; open: SplatSource['open'] };
}

export const isBaked = (source: SplatSource): source is SplatSource & BakedSource => 'baked' in source;
