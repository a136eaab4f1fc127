// VRCMarker's trail shader. Every seventh vertex starts a segment: four make a quad and three a disc.

// Two texels a point, as TrailLayer says.
@group(1) @binding(0) var points: texture_2d<u32>;
// Gradient keys in sRGB, times the emission.
@group(1) @binding(1) var keys: texture_2d<u32>;
// From Unity's axes to the scene's.
@group(1) @binding(2) var<uniform> mirror: vec4f;

const DISC_RADIUS = 1.0 / 3.0;
const FAINTEST = 0.1;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  // At the newer and the older end. Interpolated, they would overshoot in a pixel that is only partly covered.
  @location(1) @interpolate(flat, either) endKeys: vec2f,
  @location(2) @interpolate(flat, either) firstKey: u32,
  @location(3) @interpolate(flat, either) isQuad: u32,
}

fn pointAt(index: u32, half: u32) -> vec4f {
  return bitcast<vec4f>(textureLoad(points, texelOf(index) * vec2u(2u, 1u) + vec2u(half, 0u), 0));
}

fn keyAt(index: u32) -> vec3f {
  return bitcast<vec4f>(textureLoad(keys, texelOf(index), 0)).rgb;
}

// Zero stays zero, which leaves a stroke's first quad without area.
fn direction(vector: vec3f) -> vec3f {
  let largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return select(vec3f(), normalize(vector / largest), largest > 0.0);
}

@vertex
fn expand(@builtin(vertex_index) index: u32) -> Corner {
  let slot = index % 7u;
  let ink = pointAt(index / 7u, 1u);
  let newer = pointAt(index / 7u, 0u);
  let older = pointAt(index / 7u - u32(ink.z), 0u);
  let radius = ink.x;
  let isOlder = slot == 2u || slot == 3u;
  var point = select(newer, older, isOlder).xyz * mirror.xyz;
  let toEye = view.eye - point;
  var uv: vec2f;
  if slot < 4u {
    uv = vec2f(f32(isOlder), f32(slot == 1u || slot == 2u));
    let across = direction(cross(select(older, newer, isOlder).xyz * mirror.xyz - point, toEye));
    point += across * radius * (2.0 * uv.y - 1.0) * (1.0 - 2.0 * uv.x);
  } else {
    uv = vec2f(0.5 + (f32(slot) - 5.0) * 0.5773502692, f32(slot == 5u));
    // The original has no disc when the eye is straight above it.
    let level = direction(vec3f(toEye.z, 0.0, -toEye.x));
    let right = select(level, vec3f(1.0, 0.0, 0.0), all(level == vec3f()));
    let offset = (uv - vec2f(0.5, DISC_RADIUS)) * radius / DISC_RADIUS;
    point += right * offset.x + cross(direction(toEye), right) * offset.y;
  }
  let endKeys = vec2f(newer.w, select(newer.w, older.w, slot < 4u));
  return Corner(view.toClip * vec4f(point, 1.0), uv, endKeys, u32(ink.y), u32(slot < 4u));
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  skipUncoveredPixels();
  let edge = 1.0 - 2.0 * abs(corner.uv.y - 0.5);
  // It is level across the middle of the line, and WGSL leaves division by 0 to the adapter.
  let edgeStep = max(fwidth(edge), 1e-6);
  let quad = saturate(saturate(edge / edgeStep) + edgeStep / 2.0);
  let reach = length(corner.uv - vec2f(0.5, DISC_RADIUS));
  let disc = saturate((DISC_RADIUS - reach) / max(fwidth(reach), 1e-6));
  let alpha = select(disc, quad, corner.isQuad == 1u);
  let key = mix(corner.endKeys.x, corner.endKeys.y, saturate(corner.uv.x));
  let lower = corner.firstKey + u32(key);
  let color = mix(keyAt(lower), keyAt(lower + u32(fract(key) > 0.0)), fract(key));
  // An alpha of 0 covers no sample, and is faster than `discard` in software.
  return vec4f(toLinear(color), select(0.0, alpha, alpha >= FAINTEST));
}
