// What the fit's passes share. "Sight space" has the eye at its origin, and puts a point on the pixel xy / z,
// counted from the picture's middle.

struct Step {
  toSight: mat3x3f,
  eye: vec3f,
  // In pixels, as are `side` and `shift`.
  focal: f32,
  // How far the swatches' picture is moved against the true one, so that no two steps sample the same points.
  shift: vec2f,
  side: f32,
  near: f32,
  count: u32,
  // Of each colour's 15 harmonics, how many are fitted.
  coefficients: u32,
  // Falls from 1 as the fit settles.
  rate: f32,
  // How much this view's pixels count.
  weight: f32,
}

// As in swatch-rows.ts.
struct Swatch {
  center: vec3f,
  // Natural logarithms of the half-sizes.
  logLength: f32,
  color: vec3f,
  logWidth: f32,
  turn: vec4f,
  // Running means of the squared gradients, and of the pixels that it had in the views that saw it.
  centerSpread: vec3f,
  lengthSpread: f32,
  turnSpread: vec3f,
  widthSpread: f32,
  meanPixels: f32,
  steps: f32,
  // Sums that fade with each regrouping.
  worth: f32,
  error: f32,
}

// A swatch in one view. Against a pixel's (x, y, 1), the three xyz give (u, v, 1) / depth. The three w are its colour.
struct Seen {
  u: vec4f,
  v: vec4f,
  nearness: vec4f,
}

// What a swatch's pixels add up, in integers, whose sum does not depend on their order. They come in threes: the
// pixels, squared error and worth; the colour's error; forces on its middle; and their moments along u and along v.
const TALLIES = 15u;
const TALLY_UNIT = 4096.0;

@group(0) @binding(0) var<uniform> step: Step;

// The outline of `swatchMargin` to a thousandth, without its powers, which cost a software adapter dearly.
fn isInside(corner: vec2f) -> bool {
  let squares = corner * corner;
  return (squares.x + squares.y - 0.233 * squares.x * squares.y <= 0.985) & (squares.x + squares.y < 2.0);
}
