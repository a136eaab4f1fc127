/** The arrays end to end. A lone one is returned as it is. */
export function joinArrays<Joined extends Float32Array | Uint32Array | Uint8Array>(
  type: new (length: number) => Joined,
  arrays: Joined[],
): Joined {
  if (arrays.length === 1) return arrays[0];
  const joined = new type(arrays.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const array of arrays) {
    joined.set(array, at);
    at += array.length;
  }
  return joined;
}
