@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Varyings {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
  return Varyings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}
