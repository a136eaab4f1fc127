// The passes over the swatches: `project` before a view is drawn, and `adjust` after it is compared.

const RUN = 32u;
// Harmonics are 16-bit parts of this, 16 a colour.
const HARMONICS_RANGE = 4.0;
// The usual move of a first step: in strides, in radians, and as parts of a size or of a colour's error.
const CENTER_RATES = vec3f(0.125, 0.125, 0.19);
const TURN_RATE = 0.2;
const SIZE_RATE = 0.095;
const COLOR_RATE = 0.3;
const HARMONICS_RATE = 0.2;
// A stride is a half-size, held within these pixels. A large swatch that moved faster would bury its small neighbours.
const LEAST_STRIDE = 0.4;
const MOST_STRIDE = 1.5;
// A half-size of more pixels than this changes more slowly, down to this share of the rate.
const SIZE_PIXELS = 3.0;
const LARGE_SHARE = 0.3;
// Part of a step by which every swatch shrinks. One that grows over others hides them, and nothing hidden can learn.
const SHRINKING = 0.02;
// A side of more strides than this turns more slowly.
const MOST_SWING = 0.75;
// Squared gradients below this are not worth a full step.
const CALM = 3e-5;
// What a pixel is worth even where its neighbours have the same colour, since without it there may be a hole.
const PIXEL_WORTH = 0.001;
// How much of a running mean one step replaces.
const FORGETTING = 0.04;
// slapsplat draws no side thinner than 3% of the other.
const MOST_LOG_ASPECT = 3.5;

@group(0) @binding(1) var<storage, read_write> swatches: array<Swatch>;
@group(0) @binding(2) var<storage, read_write> harmonics: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> seen: array<Seen>;
@group(0) @binding(4) var<storage, read_write> corners: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> tallies: array<i32>;

override hasHarmonics: bool;

fn coefficientsAt(index: u32) -> vec4f {
  let words = harmonics[index];
  return vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y)) * HARMONICS_RANGE;
}

// As slapsplat's material shows it, at the defaults.
fn shownColor(index: u32, stored: vec3f, direction: vec3f) -> vec3f {
  var color = stored;
  if (hasHarmonics) {
    var basis = harmonicBasis(direction);
    for (var group = 0u; 4u * group <= step.coefficients; group++) {
      let first = 12u * index + 3u * group;
      color += basis[group] * mat3x4f(coefficientsAt(first), coefficientsAt(first + 1u), coefficientsAt(first + 2u));
    }
  }
  return toDisplay(pow(clamp(color, vec3f(1e-6), vec3f(1.0)), vec3f(2.2)));
}

@compute @workgroup_size(128)
fn project(@builtin(global_invocation_id) id: vec3u) {
  let index = id.x;
  if (index >= step.count) {
    return;
  }
  let offset = swatches[index].center - step.eye;
  let turn = swatches[index].turn;
  let middle = step.toSight * offset;
  let along = step.toSight * rotate(vec3f(exp(swatches[index].logLength), 0.0, 0.0), turn);
  let across = step.toSight * rotate(vec3f(0.0, exp(swatches[index].logWidth), 0.0), turn);
  let reach = abs(along) + abs(across);
  let isInView = middle.z > step.near && all(abs(middle.xy) - reach.xy < vec2f(0.5 * step.side * (middle.z + reach.z)));
  for (var corner = 0u; corner < 3u; corner++) {
    let local = aroundCircle(corner) * SWATCH_RADIUS;
    let point = middle + local.x * along + local.y * across;
    // The viewport is three pictures wide: see `guardBand` in layer.ts.
    let clip = vec4f(point.xy * vec2f(2.0, -2.0) / (3.0 * step.side), step.near, point.z);
    corners[3u * index + corner] = select(vec4f(0.0, 0.0, 0.5, 1.0), clip, isInView);
  }
  if (!isInView) {
    return;
  }
  let normal = cross(along, across);
  let scale = 1.0 / dot(normal, middle);
  let color = shownColor(index, swatches[index].color, normalize(offset));
  seen[index] = Seen(
    vec4f(cross(across, middle) * scale, color.r),
    vec4f(cross(middle, along) * scale, color.g),
    vec4f(normal * scale, color.b),
  );
}

fn adjustHarmonics(index: u32, direction: vec3f, change: vec3f) {
  var basis = harmonicBasis(direction);
  for (var group = 0u; 4u * group <= step.coefficients; group++) {
    let numbers = vec4u(0u, 1u, 2u, 3u) + 4u * group;
    let weights = select(vec4f(), basis[group], (numbers > vec4u()) & (numbers <= vec4u(step.coefficients)));
    for (var channel = 0u; channel < 3u; channel++) {
      let at = 12u * index + 3u * group + channel;
      let moved = (coefficientsAt(at) + weights * change[channel]) / HARMONICS_RANGE;
      harmonics[at] = vec2u(pack2x16snorm(moved.xy), pack2x16snorm(moved.zw));
    }
  }
}

// One step of RMSProp, in the swatch's own axes.
fn adjustSwatch(index: u32) {
  var sums: array<vec3f, 5>;
  for (var part = 0u; part < 5u; part++) {
    let at = TALLIES * index + 3u * part;
    sums[part] = vec3f(vec3i(tallies[at], tallies[at + 1u], tallies[at + 2u])) * step.weight / TALLY_UNIT;
    tallies[at] = 0;
    tallies[at + 1u] = 0;
    tallies[at + 2u] = 0;
  }
  var swatch = swatches[index];
  let pixels = sums[0].x * TALLY_UNIT;
  let size = exp(vec2f(swatch.logLength, swatch.logWidth));
  let offset = swatch.center - step.eye;
  let middle = step.toSight * offset;
  let back = swatch.turn * vec4f(-1.0, -1.0, -1.0, 1.0);

  // What a unit of each tallied force comes to: across the picture, down it, and away from the eye.
  let rows = transpose(step.toSight);
  let facing = dot(rotate(vec3f(0.0, 0.0, 1.0), swatch.turn), offset);
  let toLocal = mat3x3f(
    rotate(rows[0] - rows[2] * middle.x / middle.z, back) / middle.z,
    rotate(rows[1] - rows[2] * middle.y / middle.z, back) / middle.z,
    vec3f(0.0, 0.0, step.focal * sign(facing) / max(abs(facing), 0.1 * middle.z)),
  );
  let reach = vec3f(size, min(size.x, size.y));
  let push = toLocal * sums[2] * reach;
  let pullAlong = toLocal * sums[3] * size.x;
  let pullAcross = toLocal * sums[4] * size.y;
  let twist = vec3f(pullAcross.z, -pullAlong.z, pullAlong.y - pullAcross.x);

  swatch.steps += 1.0;
  let share = max(FORGETTING, 1.0 / swatch.steps);
  swatch.centerSpread = mix(swatch.centerSpread, push * push, share);
  swatch.turnSpread = mix(swatch.turnSpread, twist * twist, share);
  swatch.lengthSpread = mix(swatch.lengthSpread, pullAlong.x * pullAlong.x, share);
  swatch.widthSpread = mix(swatch.widthSpread, pullAcross.y * pullAcross.y, share);
  swatch.meanPixels = mix(swatch.meanPixels, pixels, share);
  swatch.worth += PIXEL_WORTH * pixels + max(0.0, sums[0].z);
  swatch.error += sums[0].y;

  let pixel = middle.z / step.focal;
  let stride = clamp(reach, vec3f(LEAST_STRIDE * pixel), vec3f(MOST_STRIDE * pixel));
  let moved = -step.rate * CENTER_RATES * stride * push * inverseSqrt(swatch.centerSpread + CALM);
  // A long side swings no further than a short one would.
  let arms = vec3f(size.y, size.x, max(size.x, size.y));
  let swing = min(vec3f(1.0), MOST_SWING * vec3f(stride.zz, min(stride.x, stride.y)) / arms);
  let turned = -step.rate * TURN_RATE * swing * twist * inverseSqrt(swatch.turnSpread + CALM);
  let spreads = vec2f(swatch.lengthSpread, swatch.widthSpread);
  let growth = SIZE_RATE * clamp(SIZE_PIXELS * pixel / size, vec2f(LARGE_SHARE), vec2f(1.0));
  let grown = log(size) - step.rate * growth * (vec2f(pullAlong.x, pullAcross.y) * inverseSqrt(spreads + CALM) + SHRINKING);
  let tinted = -sums[1] / max(swatch.meanPixels, 0.5 * pixels);

  swatch.center += rotate(moved, swatch.turn);
  let half = rotate(0.5 * turned, swatch.turn);
  let turn = swatch.turn;
  swatch.turn = normalize(turn + vec4f(half * turn.w + cross(half, turn.xyz), -dot(half, turn.xyz)));
  let aspect = clamp(grown.x - grown.y, -MOST_LOG_ASPECT, MOST_LOG_ASPECT);
  swatch.logLength = 0.5 * (grown.x + grown.y + aspect);
  swatch.logWidth = 0.5 * (grown.x + grown.y - aspect);
  // Its first sights are simply averaged.
  swatch.color = saturate(swatch.color + max(step.rate * COLOR_RATE, sign(step.rate) / (swatch.steps + 0.5)) * tinted);
  swatches[index] = swatch;
  if (hasHarmonics) {
    adjustHarmonics(index, normalize(offset), step.rate * HARMONICS_RATE * tinted);
  }
}

// A thread takes a run of swatches, so that llvmpipe can pass over the unseen ones, which are most.
@compute @workgroup_size(128)
fn adjust(@builtin(global_invocation_id) id: vec3u) {
  let end = min(step.count, RUN * (id.x + 1u));
  for (var index = RUN * id.x; ; index++) {
    while (index < end && tallies[TALLIES * index] == 0) {
      index++;
    }
    if (index >= end) {
      break;
    }
    adjustSwatch(index);
  }
}
