// Blends the ellipses that gaussian-project.wgsl made, by the rules of 3DGS training.
const FAINTEST = 1.0 / 255.0;
const MOST_OPAQUE = 0.99;
const SIGMAS = 3.0;

@group(0) @binding(0) var ellipses: texture_2d<u32>;
// See depth-range.wgsl.
@group(1) @binding(0) var depthRange: texture_2d<f32>;

struct Varyings {
  @builtin(position) position: vec4f,
  // From the middle, in standard deviations.
  @location(0) offset: vec2f,
  @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32) -> Varyings {
  let texel = texelOf(vertex / 3u) * vec2u(2u, 1u);
  let first = textureLoad(ellipses, texel, 0);
  let second = textureLoad(ellipses, texel + vec2u(1u, 0u), 0);
  let color = vec4f(unpack2x16float(first.w), unpack2x16float(second.w));
  let place = bitcast<vec3f>(first.xyz);
  let shape = bitcast<vec3f>(second.xyz);
  let offset = aroundCircle(vertex) * min(SIGMAS, sqrt(2.0 * log(max(1.0, color.a / FAINTEST))));
  let position = vec4f(place + vec3f(shape.x * offset.x, dot(shape.yz, offset), 0.0), 1.0);
  return Varyings(select(vec4f(0.0, 0.0, 0.0, 1.0), position, color.a > FAINTEST), offset, color);
}

fn premultiplied(in: Varyings) -> vec4f {
  let distance = dot(in.offset, in.offset);
  let alpha = min(MOST_OPAQUE, in.color.a * exp(-0.5 * distance));
  if (distance >= SIGMAS * SIGMAS || alpha < FAINTEST) {
    discard;
  }
  return vec4f(in.color.rgb * alpha, alpha);
}

@fragment
fn alone(in: Varyings) -> @location(0) vec4f {
  return premultiplied(in);
}

struct Sheets {
  @location(0) front: vec4f,
  @location(1) behind: vec4f,
}

@fragment
fn amongSolids(in: Varyings) -> Sheets {
  let range = textureLoad(depthRange, vec2u(in.position.xy), 0);
  if (in.position.z < range.y) {
    discard;
  }
  let color = premultiplied(in);
  let isInFront = f32(in.position.z >= range.x);
  return Sheets(color * isInFront, color * (1.0 - isInFront));
}
