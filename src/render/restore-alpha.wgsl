// Alpha to coverage also stores its alpha in the samples that it covers, which are opaque. A triangle
// over the whole picture, behind all that was drawn, sets them right.
@vertex
fn behindAll(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn opaque() -> @location(0) vec4f {
  return vec4f(1.0);
}
