/** One timed kernel, encoder or decoder. Each file in `cases/` exports an array of these as `cases`. */
export interface BenchCase {
  /** Such as `kernel/hex`, `encode/spz` or `decode/fbx-binary`. */
  name: string;
  /** Generates the data, in well under 100 ms. One `run` should take about 1 to 20 ms. */
  prepare(): PreparedCase | Promise<PreparedCase>;
}

export interface PreparedCase {
  run(): unknown;
  /** Uncompressed bytes, and items that one `run` handles. */
  bytes: number;
  items: number;
  /** What `items` counts, in the plural. */
  item: string;
  dispose?(): void;
}
