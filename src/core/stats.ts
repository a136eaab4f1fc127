import type { Bounds } from './geometry.ts';

/** What `inspect --json` prints and the report keeps for an asset. Each kind adds its own JSON fields. */
export interface Stats {
  /** `splats`, `model`, `world` or `trail`. */
  kind: string;
  format: string;
  /** Null for an input with nothing in it. */
  bounds: Bounds | null;
  [field: string]: unknown;
}
