// Each splat's lit colour as seen from the eye, once a splat and not once a corner.
override hasHarmonics: bool;

@group(0) @binding(0) var harmonics: texture_2d<u32>;
@group(0) @binding(1) var colors: texture_storage_2d<rgba16float, write>;

fn coefficients(bytes: u32) -> vec4f {
  let centred = unpack4x8unorm(bytes) - 0.5;
  return centred * abs(centred);
}

@compute @workgroup_size(128)
fn shade(@builtin(global_invocation_id) id: vec3u) {
  let packed = textureLoad(image, id.xy, 0);
  var color = unpack4x8unorm(packed.w).rgb;
  if (hasHarmonics) {
    let direction = normalize(positionOf(packed) - part.eye);
    // Number 11 is √2 too large in slapsplat's shader.
    color += viewDependentColor(harmonics, id.xy, direction, sqrt(2.0)) * part.shImpact * part.shImpact;
  }
  color = pow(max(color * part.brightness, vec3f(1e-6)), vec3f(part.gamma));
  // Under one white light.
  textureStore(colors, id.xy, vec4f(pow(color, vec3f(part.power)) * (1.0 + part.emission * color), 1.0));
}
