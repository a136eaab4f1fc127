/** Undoes the square root in which slapsplat stores harmonics: each of `length` floats a row becomes v |v|. */
export function squareHarmonics(harmonics: usize, stride: usize, count: u32, length: u32): void {
  for (const end = harmonics + count * stride; harmonics < end; harmonics += stride) {
    for (let at = harmonics; at < harmonics + (length << 2); at += 4)
      store<f32>(at, load<f32>(at) * abs(load<f32>(at)));
  }
}
