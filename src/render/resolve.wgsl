@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@fragment
fn resolve(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let pixel = vec2u(position.xy);
  let firstTwo = textureLoad(samples, pixel, 0) + textureLoad(samples, pixel, 1);
  return (firstTwo + textureLoad(samples, pixel, 2) + textureLoad(samples, pixel, 3)) * 0.25;
}
