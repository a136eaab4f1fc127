// What the shaders of swatches, Gaussians and trails share.
const ROW = 2048u;

fn texelOf(index: u32) -> vec2u {
  return vec2u(index % ROW, index / ROW);
}

// `turn` is a unit quaternion, w last.
fn rotate(vector: vec3f, turn: vec4f) -> vec3f {
  return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

// The 3DGS basis, four functions a column. Number 0, the constant, is left at zero.
fn harmonicBasis(direction: vec3f) -> mat4x4f {
  let x = direction.x;
  let y = direction.y;
  let z = direction.z;
  let wide = x * x - y * y;
  let tall = 5.0 * z * z - 1.0;
  return mat4x4f(
    0.4886025 * vec4f(0.0, -y, z, -x),
    vec4f(1.0925484 * x * y, -1.0925484 * y * z, 0.3153916 * (3.0 * z * z - 1.0), -1.0925484 * x * z),
    vec4f(0.5462742 * wide, -0.5900436 * y * (3.0 * x * x - y * y), 2.8906114 * x * y * z, -0.4570458 * y * tall),
    vec4f(0.3731763 * z * (tall - 2.0), -0.4570458 * x * tall, 1.4453057 * z * wide, -0.5900436 * x * (x * x - 3.0 * y * y)),
  );
}

// No part of a swatch is further than this from its centre.
const SWATCH_RADIUS = 1.025;

// About how far a point is inside a swatch's outline. Both are in the swatch's half-sizes.
fn swatchMargin(corner: vec2f) -> f32 {
  let powers = pow(abs(corner) + 1e-6, vec2f(2.2));
  // slapsplat keeps a point where 1.7 (1.1 - sum / 1.1) >= 0.35. The sum has a slope of 2 there.
  return (1.1 * (1.1 - 0.35 / 1.7) - powers.x - powers.y) / 2.0;
}

// A corner of the least triangle around the unit circle. One triangle rasterises much faster than a quad's two.
fn aroundCircle(vertex: u32) -> vec2f {
  let corner = vertex % 3u;
  return vec2f((f32(corner) - 1.0) * sqrt(3.0), select(-1.0, 2.0, corner == 1u));
}
