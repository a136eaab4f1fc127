// Sets the swatches' picture against the true one, with a thread for each square of four pixels, which stands
// for a pixel with 4x MSAA.
//
// Opaque shapes have a gradient only where two of them meet: moving that border swaps one colour for the other.
// A border is either a swatch's own rim, or the line where it passes through another.

// A fourth channel holds the background's share, so the error is the mean over backgrounds of any brightness.
const BACKGROUND = vec4f(0.4, 0.4, 0.4, 0.45);
// In pixels of depth for each pixel across. Swatches that are nearer to parallel would give boundless gradients.
const LEAST_CROSSING = 0.2;

const TINY = 1.0;
const OWN_SHARE = 0.3;
const INTER = 0.5;
const BANDS = 8u;

@group(0) @binding(1) var numbers: texture_2d<u32>;
@group(0) @binding(2) var truth: texture_2d<f32>;
@group(0) @binding(3) var smoothly: sampler;
@group(0) @binding(4) var<storage, read> seen: array<Seen>;
@group(0) @binding(5) var<storage, read_write> tallies: array<atomic<i32>>;
@group(0) @binding(6) var<storage, read_write> errors: array<vec2f>;

struct Pixel {
  number: u32,
  color: vec4f,
  // The front swatch's (u, v, 1) / depth here, and at the square's other pixels in this row and in this column.
  here: vec3f,
  beside: vec3f,
  below: vec3f,
}

fn pixelAt(square: vec2u, corner: vec2u) -> Pixel {
  let texel = 2u * square + corner;
  let number = textureLoad(numbers, texel, 0).x;
  if (number == 0u) {
    return Pixel(0u, BACKGROUND, vec3f(), vec3f(), vec3f());
  }
  let swatch = seen[number - 1u];
  let plane = transpose(mat3x3f(swatch.u.xyz, swatch.v.xyz, swatch.nearness.xyz));
  let here = plane * vec3f(vec2f(texel) + 0.5 - 0.5 * step.side, 1.0);
  let toward = 1.0 - 2.0 * vec2f(corner);
  let color = vec4f(swatch.u.w, swatch.v.w, swatch.nearness.w, 0.0);
  return Pixel(number, color, here, here + toward.x * plane[0], here + toward.y * plane[1]);
}

fn trueColor(square: vec2u) -> vec4f {
  let color = textureSampleLevel(truth, smoothly, (vec2f(2u * square + 1u) + step.shift) / step.side, 0.0);
  return min(vec4f(color.rgb, 0.0) + (1.0 - color.a) * BACKGROUND, vec4f(1.0));
}

fn covers(point: vec3f) -> bool {
  return (point.z > 0.0) & isInside(point.xy / point.z);
}

// The force from a swatch's border with a neighbouring pixel's, and its moments. `reach` is the swatch at that
// pixel, and `otherReach` the other at this one.
fn border(own: Pixel, reach: vec3f, other: Pixel, otherReach: vec3f, toward: vec2f, error: vec4f) -> mat3x3f {
  let change = own.color - other.color;
  var cost = dot(error, change);
  let start = own.here.xy / own.here.z;
  var force = vec3f();
  var at = start;
  if (own.number == other.number) {
  } else if (!covers(reach)) {
    if (own.here.z > other.here.z || covers(otherReach)) {
      let outward = normalize(reach.xy - start * reach.z);
      let ahead = dot(start, outward);
      let chord = sqrt(max(0.0, ahead * ahead + 1.0 - dot(start, start)));
      at = start + outward * (chord - ahead);
      let stride = length(reach.xy / reach.z - start);
      cost -= TINY * saturate(1.0 - 2.0 * chord / stride) * dot(change, change) / 8.0;
      force = vec3f(cost * toward, 0.0);
    }
  } else if (covers(otherReach)) {
    let crossing = (own.here.z - otherReach.z + other.here.z - reach.z) / own.here.z * step.focal;
    // Rows and columns each find the whole of such a line.
    force.z = -INTER * cost / max(crossing, LEAST_CROSSING);
    at = 0.5 * (start + reach.xy / reach.z);
  }
  return mat3x3f(force, force * at.x, force * at.y);
}

fn add(at: u32, value: vec3f) {
  let units = vec3i(round(value * TALLY_UNIT));
  atomicAdd(&tallies[at], units.x);
  atomicAdd(&tallies[at + 1u], units.y);
  atomicAdd(&tallies[at + 2u], units.z);
}

fn tally(own: Pixel, beside: Pixel, below: Pixel, toward: vec2f, error: vec4f, expected: vec4f) {
  if (own.number == 0u) {
    return;
  }
  let first = TALLIES * (own.number - 1u);
  let forces = border(own, own.beside, beside, beside.beside, vec2f(toward.x, 0.0), error)
    + border(own, own.below, below, below.below, vec2f(0.0, toward.y), error);
  add(first, forces[0]);
  add(first + 4u, forces[1]);
  add(first + 8u, forces[2]);
  add(first + 12u, mix(error.rgb, own.color.rgb - expected.rgb, OWN_SHARE));
  atomicAdd(&tallies[first + 3u], 1);
  atomicAdd(&tallies[first + 7u], i32(round(dot(error, error) * TALLY_UNIT)));
}

fn isEmpty(square: vec2u) -> bool {
  let texel = 2u * square;
  let top = textureLoad(numbers, texel, 0).x | textureLoad(numbers, texel + vec2u(1u, 0u), 0).x;
  return (top | textureLoad(numbers, texel + vec2u(0u, 1u), 0).x | textureLoad(numbers, texel + 1u, 0).x) == 0u;
}

// A thread goes down a column of squares. llvmpipe runs both sides of a branch, so only a loop can skip the empty ones.
@compute @workgroup_size(8)
fn compare(@builtin(global_invocation_id) id: vec3u) {
  let end = u32(step.side) / 2u * (id.y + 1u) / BANDS;
  var square = vec2u(id.x, u32(step.side) / 2u * id.y / BANDS);
  loop {
    while (square.y < end && isEmpty(square)) {
      square.y++;
    }
    if (square.y >= end) {
      break;
    }
    let topLeft = pixelAt(square, vec2u(0u, 0u));
    let topRight = pixelAt(square, vec2u(1u, 0u));
    let bottomLeft = pixelAt(square, vec2u(0u, 1u));
    let bottomRight = pixelAt(square, vec2u(1u, 1u));
    let expected = trueColor(square);
    let error = (topLeft.color + topRight.color + bottomLeft.color + bottomRight.color) / 4.0 - expected;
    tally(topLeft, topRight, bottomLeft, vec2f(1.0, 1.0), error, expected);
    tally(topRight, topLeft, bottomRight, vec2f(-1.0, 1.0), error, expected);
    tally(bottomLeft, bottomRight, topLeft, vec2f(1.0, -1.0), error, expected);
    tally(bottomRight, bottomLeft, topRight, vec2f(-1.0, -1.0), error, expected);
    square.y++;
  }
}

// Each square's mean squared error, and 1 if the capture shows in it.
@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  let expected = trueColor(id.xy);
  var error = -expected;
  for (var corner = 0u; corner < 4u; corner++) {
    error += pixelAt(id.xy, vec2u(corner % 2u, corner / 2u)).color / 4.0;
  }
  errors[id.y * u32(step.side) / 2u + id.x] = vec2f(dot(error, error) / 3.0, f32(expected.a < 0.95 * BACKGROUND.a));
}
