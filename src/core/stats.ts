export type Vec3 = [x: number, y: number, z: number];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** What `inspect --json` prints and the report keeps for an asset. Each kind adds its own JSON fields. */
export interface Stats {
  kind: 'splats' | 'model' | 'world' | 'trail';
  format: string;
  /** Null for an input with nothing in it. */
  bounds: Bounds | null;
  [field: string]: unknown;
}
