@group(0) @binding(0) var front: texture_2d<f32>;
@group(0) @binding(1) var depthRange: texture_2d<f32>;

// The Gaussians' premultiplied nearness and their alpha, then the nearest surface's depth.
@fragment
fn probe(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let pixel = vec2u(position.xy);
  return vec4f(textureLoad(front, pixel, 0).ra, textureLoad(depthRange, pixel, 0).x, 0.0);
}
