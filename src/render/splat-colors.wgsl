// Each splat's lit colour as seen from the eye, once a splat and not once a corner.
override hasHarmonics: bool;

@group(0) @binding(0) var harmonics: texture_2d<u32>;
@group(0) @binding(1) var colors: texture_storage_2d<rgba16float, write>;

fn coefficients(bytes: u32) -> vec4f {
  let centred = unpack4x8unorm(bytes) - 0.5;
  return centred * abs(centred);
}

// Three words are four RGB coefficients.
fn weigh(words: vec3u, basis: vec4f) -> vec3f {
  let first = coefficients(words.x);
  let second = coefficients(words.y);
  let third = coefficients(words.z);
  return mat4x3f(first.xyz, vec3f(first.w, second.xy), vec3f(second.zw, third.x), third.yzw) * basis;
}

fn viewDependentColor(texel: vec2u, direction: vec3f) -> vec3f {
  let start = vec2u(texel.x * 3u, texel.y);
  let first = textureLoad(harmonics, start, 0);
  let second = textureLoad(harmonics, start + vec2u(1u, 0u), 0);
  let third = textureLoad(harmonics, start + vec2u(2u, 0u), 0);
  let x = direction.x;
  let y = direction.y;
  let z = direction.z;
  let wide = x * x - y * y;
  let tall = 5.0 * z * z - 1.0;
  // The 3DGS basis, but for number 11, which is √2 too large in slapsplat's shader.
  let sum = weigh(first.xyz, 0.4886025 * vec4f(0.0, -y, z, -x))
    + weigh(vec3u(first.w, second.xy), vec4f(1.0925484 * x * y, -1.0925484 * y * z, 0.3153916 * (3.0 * z * z - 1.0), -1.0925484 * x * z))
    + weigh(vec3u(second.zw, third.x), vec4f(0.5462742 * wide, -0.5900436 * y * (3.0 * x * x - y * y), 2.8906114 * x * y * z, -0.6463604 * y * tall))
    + weigh(third.yzw, vec4f(0.3731763 * z * (tall - 2.0), -0.4570458 * x * tall, 1.4453057 * z * wide, -0.5900436 * x * (x * x - 3.0 * y * y)));
  return sum * part.shImpact * part.shImpact;
}

@compute @workgroup_size(128)
fn shade(@builtin(global_invocation_id) id: vec3u) {
  let packed = textureLoad(image, id.xy, 0);
  var color = unpack4x8unorm(packed.w).rgb;
  if (hasHarmonics) {
    color += viewDependentColor(id.xy, normalize(positionOf(packed) - part.eye));
  }
  color = pow(max(color * part.brightness, vec3f(1e-6)), vec3f(part.gamma));
  // Under one white light.
  textureStore(colors, id.xy, vec4f(pow(color, vec3f(part.power)) * (1.0 + part.emission * color), 1.0));
}
