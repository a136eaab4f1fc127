/** Turns `count` doubles into floats times `scale`, in place if need be. Returns false if one is then not finite. */
export function scalePoints(doubles: usize, count: u32, scale: f64, floats: usize): bool {
  let finite = true;
  for (let index: u32 = 0; index < count; index++) {
    const value = <f32>(load<f64>(doubles + (index << 3)) * scale);
    store<f32>(floats + (index << 2), value);
    if (value - value !== 0) finite = false;
  }
  return finite;
}
