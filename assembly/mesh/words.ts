/** Element `index` of an array of 32-bit integers. */
export function wordAt(array: usize, index: u32): u32 {
  return load<u32>(array + (index << 2));
}

export function setWord(array: usize, index: u32, value: u32): void {
  store<u32>(array + (index << 2), value);
}

/** Adds to an element, and returns what it was. */
export function advanceWord(array: usize, index: u32, step: u32): u32 {
  const before = wordAt(array, index);
  setWord(array, index, before + step);
  return before;
}
