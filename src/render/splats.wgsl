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
  // From -1 to 1 across the splat. Taken at a covered sample, or splats smaller than a pixel would vanish.
  @location(0) @interpolate(perspective, centroid) corner: vec2f,
  // The same at the pixel's centre, for derivatives.
  @location(1) steady: vec2f,
  // For an obeloid, alpha is 1 over the eye's distance from it, in its own radii.
  @location(2) @interpolate(flat, either) color: vec4f,
}

fn splatAt(vertex: u32) -> Splat {
  let texel = texelOf(textureLoad(order, texelOf(vertex / 3u), 0).x);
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

// `local` is in the space where the splat is the unit sphere.
fn clipPosition(splat: Splat, local: vec3f) -> vec4f {
  return view.toClip * (part.placement * vec4f(splat.center + rotate(local * splat.halfSize, splat.turn), 1.0));
}

fn flatCorner(vertex: u32, corner: vec2f) -> Varyings {
  let splat = splatAt(vertex);
  return Varyings(clipPosition(splat, vec3f(corner, 0.0)), corner, corner, vec4f(splat.color, 1.0));
}

@vertex
fn swatchVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  return flatCorner(vertex, aroundCircle(vertex) * SWATCH_RADIUS);
}

// How much of the pixel is inside a round outline, which `corner` is within by `margin`. A splat of a pixel or
// two gets all or nothing: partial coverage always picks the same samples, so a crowd of them would stay hazy.
fn coverage(in: Varyings, margin: f32) -> f32 {
  let pixel = fwidth(in.steady);
  let outward = dot(pixel, abs(in.corner)) * 0.8;
  let isTiny = max(pixel.x, pixel.y) > 0.7;
  // In whole samples, since adapters round and dither differently.
  return round(4.0 * saturate(0.5 + margin / select(outward + 1e-6, 1e-6, isTiny))) / 4.0;
}

@fragment
fn swatchFragment(in: Varyings) -> @location(0) vec4f {
  skipUncoveredPixels();
  return vec4f(in.color.rgb, coverage(in, swatchMargin(in.corner)));
}

// As in Swatches.shader: one that is too narrow to show an outline is a whole triangle of about its area.
@vertex
fn softSwatchVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  let splat = splatAt(vertex);
  let center = clipPosition(splat, vec3f(0.0));
  let ends = mat2x4f(clipPosition(splat, vec3f(1.0, 0.0, 0.0)), clipPosition(splat, vec3f(0.0, 1.0, 0.0)));
  let toPixels = view.pixels / 2.0 / center.w;
  let first = (ends[0].xy - center.xy * ends[0].w / center.w) * toPixels;
  let second = (ends[1].xy - center.xy * ends[1].w / center.w) * toPixels;
  let isNarrow = abs(determinant(mat2x2f(first, second))) < 0.5 * length(vec4f(first, second));
  let corner = aroundCircle(vertex) * select(SWATCH_RADIUS, 0.72, isNarrow);
  let shown = select(corner, vec2f(0.0), isNarrow);
  return Varyings(clipPosition(splat, vec3f(corner, 0.0)), shown, shown, vec4f(splat.color, 1.0));
}

@fragment
fn softSwatchFragment(in: Varyings) -> @location(0) vec4f {
  skipUncoveredPixels();
  let ramp = 2.0 * dot(fwidth(in.steady), abs(in.corner)) + 1e-6;
  let samples = round(4.0 * saturate(0.4 + swatchMargin(in.corner) / ramp));
  return vec4f(in.color.rgb, select(0.0, samples / 4.0, samples >= 2.0));
}

// A triangle around the whole square.
@vertex
fn brushVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  return flatCorner(vertex, select(vec2f(-1.0), vec2f(3.0), vec2u(vertex % 3u) == vec2u(1u, 2u)));
}

@fragment
fn brushFragment(in: Varyings) -> @location(0) vec4f {
  skipUncoveredPixels();
  // The texture's u runs along local y, and its v, which Unity counts from the bottom, along local x.
  let paint = textureSampleLevel(brush, brushSampler, vec2f(0.5, -0.5) * in.corner.yx + 0.5, 0.0);
  let isPainted = paint.b <= 0.08 && max(in.corner.x, in.corner.y) <= 1.0;
  return vec4f(in.color.rgb * max(0.0, 1.0 - 6.0 * paint.g), f32(isPainted));
}

// A triangle through the centre that faces the eye, and whose inscribed circle is the ellipsoid's outline.
@vertex
fn obeloidVertex(@builtin(vertex_index) vertex: u32) -> Varyings {
  let splat = splatAt(vertex);
  let corner = aroundCircle(vertex);
  let eye = rotate(part.eye - splat.center, splat.turn * vec4f(-1.0, -1.0, -1.0, 1.0)) / splat.halfSize;
  let nearness = inverseSqrt(dot(eye, eye));
  let toEye = eye * nearness;
  let across = normalize(cross(toEye, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(toEye.z) > 0.7)));
  // From inside, it is not drawn.
  let radius = select(0.0, inverseSqrt(1.0 - nearness * nearness), nearness < 0.999);
  let local = (across * corner.x + cross(toEye, across) * corner.y) * radius;
  return Varyings(clipPosition(splat, local), corner, corner, vec4f(splat.color, nearness));
}

struct Solid {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

@fragment
fn obeloidFragment(in: Varyings) -> Solid {
  let alpha = coverage(in, 1.0 - length(in.corner));
  let offCenter = min(1.0, dot(in.corner, in.corner));
  // The ray meets the sphere this part of the way from the triangle to the eye.
  let nearness = in.color.a;
  let spread = offCenter * nearness * nearness / (1.0 - nearness * nearness);
  let towardsEye = (spread + nearness * sqrt(1.0 - offCenter)) / (spread + 1.0);
  return Solid(vec4f(in.color.rgb, alpha), min(1.0, in.position.z / (1.0 - towardsEye)));
}
