@group(2) @binding(0) var order: texture_2d<u32>;
@group(2) @binding(1) var colors: texture_2d<f32>;
@group(2) @binding(2) var brush: texture_2d<f32>;
@group(2) @binding(3) var brushSampler: sampler;

struct Splat {
  center: vec3f,
  halfSize: vec3f,
  // A unit quaternion, w last.
  turn: vec4f,
  color: vec3f,
}

struct Varyings {
  @builtin(position) position: vec4f,
  // From -1 to 1 across the quad.
  @location(0) corner: vec2f,
  // For an obeloid, alpha is 1 over the eye's distance from it, in its own radii.
  @location(1) @interpolate(flat, either) color: vec4f,
}

fn texelOf(index: u32) -> vec2u {
  return vec2u(index % ROW, index / ROW);
}

fn splatAt(vertex: u32) -> Splat {
  let texel = texelOf(textureLoad(order, texelOf(vertex / 4u), 0).x);
  let packed = textureLoad(image, texel, 0);
  let sizeBytes = vec3f(vec3u(packed.y >> 16u, packed.y >> 24u, packed.z) & vec3u(255u));
  let halfSize = exp((sizeBytes - 0.5) / 32.0 - 7.0) * part.customScale;
  let axis = unpack4x8snorm(packed.z).yzw;
  return Splat(
    positionOf(packed),
    max(halfSize, vec3f(0.03 * length(halfSize))),
    normalize(vec4f(axis, sqrt(max(0.0, 1.0 - dot(axis, axis))))),
    textureLoad(colors, texel, 0).rgb,
  );
}

fn cornerOf(vertex: u32) -> vec2f {
  return vec2f(f32(vertex & 1u), f32((vertex >> 1u) & 1u)) * 2.0 - 1.0;
}

fn rotate(vector: vec3f, turn: vec4f) -> vec3f {
  return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

// `local` is in the space where the splat is the unit sphere.
fn clipPosition(splat: Splat, local: vec3f) -> vec4f {
  return view.toClip * (part.placement * vec4f(splat.center + rotate(local * splat.halfSize, splat.turn), 1.0));
}

@vertex
fn quadVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  let splat = splatAt(vertex);
  let corner = cornerOf(vertex);
  return Varyings(clipPosition(splat, vec3f(corner, 0.0)), corner, vec4f(splat.color, 1.0));
}

@fragment
fn swatchFragment(in: Varyings) -> @location(0) vec4f {
  let powers = pow(abs(in.corner) + 1e-6, vec2f(2.2));
  if (1.7 * (1.1 - (powers.x + powers.y) / 1.1) < 0.35) {
    discard;
  }
  return in.color;
}

@fragment
fn brushFragment(in: Varyings) -> @location(0) vec4f {
  // The texture's u runs along local y, and its v, which Unity counts from the bottom, along local x.
  let paint = textureSampleLevel(brush, brushSampler, vec2f(0.5, -0.5) * in.corner.yx + 0.5, 0.0);
  if (paint.b > 0.08) {
    discard;
  }
  return vec4f(in.color.rgb * max(0.0, 1.0 - 6.0 * paint.g), 1.0);
}

// A quad through the centre that faces the eye, and whose inscribed circle is the ellipsoid's outline.
@vertex
fn obeloidVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  let splat = splatAt(vertex);
  let corner = cornerOf(vertex);
  let eye = rotate(part.eye - splat.center, splat.turn * vec4f(-1.0, -1.0, -1.0, 1.0)) / splat.halfSize;
  let nearness = inverseSqrt(dot(eye, eye));
  let toEye = eye * nearness;
  let across = normalize(cross(toEye, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(toEye.z) > 0.7)));
  // From inside, it is not drawn.
  let radius = select(0.0, inverseSqrt(1.0 - nearness * nearness), nearness < 0.999);
  let local = (across * corner.x + cross(toEye, across) * corner.y) * radius;
  return Varyings(clipPosition(splat, local), corner, vec4f(splat.color, nearness));
}

struct Solid {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

@fragment
fn obeloidFragment(in: Varyings) -> Solid {
  let offCenter = dot(in.corner, in.corner);
  if (offCenter > 1.0) {
    discard;
  }
  // The ray meets the sphere this part of the way from the quad to the eye.
  let nearness = in.color.a;
  let spread = offCenter * nearness * nearness / (1.0 - nearness * nearness);
  let towardsEye = (spread + nearness * sqrt(max(0.0, 1.0 - offCenter))) / (spread + 1.0);
  return Solid(vec4f(in.color.rgb, 1.0), min(1.0, in.position.z / (1.0 - towardsEye)));
}
