import type { Submesh } from './model.ts';

/** Submeshes of these index counts, end to end. */
export function submeshesOf(counts: number[]): Submesh[] {
  let end = 0;
  return counts.map((count) => {
    end += count;
    return { start: end - count, count };
  });
}

/** Each submesh's indices, as views. */
export function indexListsOf(indices: Uint32Array, submeshes: Submesh[]): Uint32Array[] {
  return submeshes.map(({ start, count }) => indices.subarray(start, start + count));
}
