override textured: bool;
// Fragments whose alpha is outside `material.alphaRange` are dropped.
override masked: bool;
override blended: bool;

const TO_LIGHT = normalize(vec3f(0.4, 1.0, 0.6));
const AMBIENT = 0.28;

struct Material {
  placement: mat4x4f,
  color: vec4f,
  uvTransform: mat3x2f,
  alphaRange: vec2f,
  vertexColors: f32,
  unlit: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var imageSampler: sampler;

struct Varyings {
  @builtin(position) @invariant position: vec4f,
  @location(0) normal: vec3f,
  @location(1) uv: vec2f,
  @location(2) color: vec4f,
}

@vertex
fn vertex(
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
) -> Varyings {
  let turned = (material.placement * vec4f(normal, 0.0)).xyz;
  // A normal that points at the light leaves the colour as it is.
  let lit = material.unlit == 0.0 && dot(turned, turned) > 0.0;
  return Varyings(
    view.toClip * (material.placement * vec4f(position, 1.0)),
    select(TO_LIGHT, normalize(turned), lit),
    material.uvTransform * vec3f(uv, 1.0),
    material.color * mix(vec4f(1.0), color, material.vertexColors),
  );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  skipUncoveredPixels();
  var base = in.color;
  if (textured) {
    base *= textureSample(image, imageSampler, in.uv);
  }
  let isKept = !masked || (base.a >= material.alphaRange.x && base.a < material.alphaRange.y);
  let facing = abs(dot(in.normal, TO_LIGHT)) * inverseSqrt(dot(in.normal, in.normal) + 1e-12);
  let shaded = vec4f(base.rgb * mix(AMBIENT, 1.0, facing), 1.0);
  // An alpha of 0 covers no sample and blends to nothing. `discard` is much slower in software.
  return shaded * select(0.0, select(1.0, base.a, blended), isKept);
}
