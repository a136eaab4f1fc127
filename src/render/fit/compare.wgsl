// Sets the swatches' picture against the true one, in squares of four pixels, which stand for a pixel with 4x MSAA.
//
// Opaque shapes have a gradient only where two of them meet: moving that border swaps one colour for the other.
// A border is either a swatch's own rim, or the line where it passes through another. Half of the borders lie
// between squares, so a second set of squares, one pixel across and down, holds those.

// The fourth channel holds the background's share, which makes the error its mean over backgrounds from black to light.
const BACKGROUND = vec4f(0.38, 0.38, 0.38, 0.45);
// In pixels of depth for each pixel across. Swatches that are nearer to parallel would give boundless gradients.
const LEAST_CROSSING = 0.5;
// A colour follows the truth itself this much, and its square's error otherwise. That alone would allow speckle.
const OWN_SHARE = 0.3;

@group(0) @binding(1) var numbers: texture_2d<u32>;
@group(0) @binding(2) var truth: texture_2d<f32>;
@group(0) @binding(3) var smoothly: sampler;
@group(0) @binding(4) var<storage, read> seen: array<Seen>;
@group(0) @binding(5) var<storage, read_write> tallies: array<atomic<i32>>;
// For each thread: its squares' squared error, and how many of them the capture shows in.
@group(0) @binding(6) var<storage, read_write> agreements: array<vec2f>;

struct Pixel {
  number: u32,
  color: vec4f,
  // In the true picture.
  place: vec2f,
  // The front swatch's (u, v, 1) / depth here, and how that changes across and down.
  here: vec3f,
  slopes: mat2x3f,
}

fn pixelAt(texel: vec2u) -> Pixel {
  let number = textureLoad(numbers, texel, 0).x;
  if (number == 0u) {
    return Pixel(0u, BACKGROUND, vec2f(), vec3f(), mat2x3f());
  }
  let swatch = seen[number - 1u];
  let plane = transpose(mat3x3f(swatch.u.xyz, swatch.v.xyz, swatch.nearness.xyz));
  let here = plane * vec3f(vec2f(texel) + 0.5 - 0.5 * step.side, 1.0);
  return Pixel(number, vec4f(swatch.u.w, swatch.v.w, swatch.nearness.w, 0.0), vec2f(texel) + 0.5, here, mat2x3f(plane[0], plane[1]));
}

fn truthAt(place: vec2f) -> vec4f {
  return textureSampleLevel(truth, smoothly, (place + step.shift) / step.side, 0.0);
}

fn overBackground(drawn: vec4f) -> vec4f {
  return min(vec4f(drawn.rgb, 0.0) + (1.0 - drawn.a) * BACKGROUND, vec4f(1.0));
}

// A square is named by its top left texel.
fn isEmpty(square: vec2u) -> bool {
  let top = textureLoad(numbers, square, 0).x | textureLoad(numbers, square + vec2u(1u, 0u), 0).x;
  let bottom = textureLoad(numbers, square + vec2u(0u, 1u), 0).x | textureLoad(numbers, square + 1u, 0).x;
  return ((top | bottom) == 0u) & (textureLoad(truth, square, 0).a == 0.0);
}

fn covers(point: vec3f) -> bool {
  return (point.z > 0.0) & isInside(point.xy / point.z);
}

// The error's gradient for a swatch's border with a neighbouring pixel's, and its moments along u and v.
fn border(own: Pixel, other: Pixel, toward: vec2f, error: vec4f) -> mat3x3f {
  // Each swatch at the other's pixel.
  let reach = own.here + own.slopes * toward;
  let otherReach = other.here - other.slopes * toward;
  let cost = dot(error, own.color - other.color);
  let start = own.here.xy / own.here.z;
  let isBorder = own.number != other.number;
  let goesOn = covers(reach);
  let otherGoesOn = covers(otherReach);
  var force = vec3f();
  var at = start;
  if (isBorder & !goesOn & (otherGoesOn | (own.here.z > other.here.z))) {
    let outward = normalize(reach.xy - start * reach.z);
    let ahead = dot(start, outward);
    at += outward * (sqrt(max(0.0, ahead * ahead + 1.0 - dot(start, start))) - ahead);
    // Only a move across the rim changes the picture. Leaving out the rest saves a long swatch much noise.
    let normal = normalize(vec3f(at, -1.0) * own.slopes);
    force = vec3f(cost * dot(toward, normal) * normal, 0.0);
  } else if (isBorder & goesOn & otherGoesOn) {
    let crossing = (own.here.z - otherReach.z + other.here.z - reach.z) / own.here.z * step.focal;
    // Rows and columns each find the whole of such a line, so each counts for half.
    force.z = -0.5 * cost / max(crossing, LEAST_CROSSING);
    at = 0.5 * (start + reach.xy / reach.z);
  }
  return mat3x3f(force, force * at.x, force * at.y);
}

// Most forces are zero, and an atomic is slow.
fn addUnits(at: u32, units: i32) {
  if (units != 0) {
    atomicAdd(&tallies[at], units);
  }
}

fn add(first: u32, values: vec3f) {
  let units = vec3i(round(values * TALLY_UNIT));
  addUnits(first, units.x);
  addUnits(first + 1u, units.y);
  addUnits(first + 2u, units.z);
}

fn tally(own: Pixel, beside: Pixel, below: Pixel, toward: vec2f, error: vec4f) {
  if (own.number == 0u) {
    return;
  }
  let first = TALLIES * (own.number - 1u);
  let forces = border(own, beside, vec2f(toward.x, 0.0), error) + border(own, below, vec2f(0.0, toward.y), error);
  let changes = mat2x4f(own.color - beside.color, own.color - below.color);
  // What it would cost if its neighbours took this pixel.
  let worth = dot(changes[0], changes[0] / 8.0 - error) + dot(changes[1], changes[1] / 8.0 - error);
  add(first, vec3f(1.0 / TALLY_UNIT, dot(error, error), worth));
  add(first + 3u, mix(error, own.color - overBackground(truthAt(own.place)), OWN_SHARE).rgb);
  add(first + 6u, forces[0]);
  add(first + 9u, forces[1]);
  add(first + 12u, forces[2]);
}

// A thread goes down part of a column. llvmpipe runs both sides of a branch, so only a loop can skip empty squares.
@compute @workgroup_size(8)
fn compare(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
  // The band and the column. llvmpipe deals out workgroups by their y, and a subject's left and right are most alike.
  let id = vec2u(group.x, 8u * group.y + lane);
  let side = u32(step.side);
  let height = side / groups.x;
  let start = vec2u(2u * id.y, height * id.x) + group.z;
  let end = select(min(start.y + height, side - 1u), 0u, start.x + 1u >= side);
  var agreement = vec2f();
  for (var square = start; ; square.y += 2u) {
    while (square.y < end && isEmpty(square)) {
      square.y += 2u;
    }
    if (square.y >= end) {
      break;
    }
    let topLeft = pixelAt(square);
    let topRight = pixelAt(square + vec2u(1u, 0u));
    let bottomLeft = pixelAt(square + vec2u(0u, 1u));
    let bottomRight = pixelAt(square + 1u);
    let drawn = truthAt(vec2f(square + 1u));
    let error = (topLeft.color + topRight.color + bottomLeft.color + bottomRight.color) / 4.0 - overBackground(drawn);
    tally(topLeft, topRight, bottomLeft, vec2f(1.0, 1.0), error);
    tally(topRight, topLeft, bottomRight, vec2f(-1.0, 1.0), error);
    tally(bottomLeft, bottomRight, topLeft, vec2f(1.0, -1.0), error);
    tally(bottomRight, bottomLeft, topRight, vec2f(-1.0, -1.0), error);
    agreement += vec2f(dot(error, error) / 3.0, f32(drawn.a > 0.05));
  }
  if (group.z == 0u) {
    agreements[id.y * groups.x + id.x] = agreement;
  }
}
