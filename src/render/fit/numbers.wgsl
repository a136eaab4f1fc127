// Draws which swatch is in front at each pixel, counted from 1.

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat, either) number: u32,
}

@vertex
fn place(@location(0) position: vec4f, @builtin(vertex_index) vertex: u32) -> Varyings {
  return Varyings(position, aroundCircle(vertex) * SWATCH_RADIUS, vertex / 3u + 1u);
}

@fragment
fn name(in: Varyings) -> @location(0) u32 {
  if (!isInside(in.corner)) {
    discard;
  }
  return in.number;
}
