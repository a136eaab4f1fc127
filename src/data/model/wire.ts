/** Points or line segments, in their node's space. */
export interface Wire {
  /** Indices into the model's `nodes` and `materials`. The material is -1 for none. */
  node: number;
  material: number;
  topology: 'point-list' | 'line-list';
  positions: Float32Array;
  /** Linear red, green, blue and alpha. */
  colors?: Float32Array;
  indices: Uint32Array;
}
