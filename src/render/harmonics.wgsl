// Bands 1 to 3, from three texels a splat. The shader that follows defines `coefficients`, which unpacks a word.

// Three words are four RGB coefficients.
fn weigh(words: vec3u, basis: vec4f) -> vec3f {
  let first = coefficients(words.x);
  let second = coefficients(words.y);
  let third = coefficients(words.z);
  return mat4x3f(first.xyz, vec3f(first.w, second.xy), vec3f(second.zw, third.x), third.yzw) * basis;
}

// `eleventh` multiplies that function of the 3DGS basis.
fn viewDependentColor(harmonics: texture_2d<u32>, texel: vec2u, direction: vec3f, eleventh: f32) -> vec3f {
  let start = vec2u(texel.x * 3u, texel.y);
  let first = textureLoad(harmonics, start, 0);
  let second = textureLoad(harmonics, start + vec2u(1u, 0u), 0);
  let third = textureLoad(harmonics, start + vec2u(2u, 0u), 0);
  let basis = harmonicBasis(direction);
  return weigh(first.xyz, basis[0])
    + weigh(vec3u(first.w, second.xy), basis[1])
    + weigh(vec3u(second.zw, third.x), basis[2] * vec4f(1.0, 1.0, 1.0, eleventh))
    + weigh(third.yzw, basis[3]);
}
