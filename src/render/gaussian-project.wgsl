// Turns each Gaussian that is in view into an ellipse on the screen, in the order of drawing.
override hasHarmonics: bool;
override antialiased: bool;
override inLinearLight: bool;

// Training widens every splat by this many square pixels. Mip-Splatting's antialiasing takes less.
override blur: f32 = select(0.3, 0.1, antialiased);

struct Lens {
  // From object space to the camera's: x right, y down and z ahead.
  toCamera: mat4x4f,
  // In object space.
  eye: vec3f,
  // In pixels.
  focal: f32,
  // Where the camera's axis meets the viewport, and the viewport's size, in pixels.
  middle: vec2f,
  size: vec2f,
  // Beyond these slopes a splat keeps its shape, as in training.
  slopeLimit: vec2f,
  near: f32,
  // If not 0, a splat's colour is this over its depth.
  nearnessUnit: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var order: texture_2d<u32>;
@group(0) @binding(2) var centers: texture_2d<u32>;
@group(0) @binding(3) var traits: texture_2d<u32>;
@group(0) @binding(4) var harmonics: texture_2d<u32>;
@group(0) @binding(5) var ellipses: texture_storage_2d<rgba32uint, write>;

fn coefficients(bytes: u32) -> vec4f {
  return unpack4x8snorm(bytes);
}

fn traitAt(texel: vec2u, which: u32) -> vec4f {
  return bitcast<vec4f>(textureLoad(traits, vec2u(texel.x * 3u + which, texel.y), 0));
}

@compute @workgroup_size(128)
fn project(@builtin(global_invocation_id) id: vec3u) {
  let texel = texelOf(textureLoad(order, id.xy, 0).x);
  let center = bitcast<vec4f>(textureLoad(centers, texel, 0)).xyz;
  let sizes = traitAt(texel, 0u);
  let turn = traitAt(texel, 1u);
  let paint = traitAt(texel, 2u);

  let seen = (lens.toCamera * vec4f(center, 1.0)).xyz;
  let slope = seen.xy / seen.z;
  let held = clamp(slope, -lens.slopeLimit, lens.slopeLimit);
  let rows = transpose(lens.toCamera);
  let unturn = turn * vec4f(-1.0, -1.0, -1.0, 1.0);
  let scale = sizes.xyz * (lens.focal / seen.z);
  // How far each of its three axes reaches across and down, in pixels.
  let across = rotate(rows[0].xyz - held.x * rows[2].xyz, unturn) * scale;
  let down = rotate(rows[1].xyz - held.y * rows[2].xyz, unturn) * scale;
  let wide = dot(across, across) + blur;
  // As a sum of squares, since the usual difference cancels to noise for a long, thin splat.
  let normal = cross(across, down);
  let sharpDeterminant = dot(normal, normal);
  let determinant = sharpDeterminant + blur * (wide + dot(down, down));
  // The covariance's Cholesky factor, which takes the unit circle to the ellipse.
  let shape = vec3f(wide, dot(across, down), sqrt(determinant)) * inverseSqrt(wide);

  var opacity = select(0.0, sizes.w, seen.z >= lens.near && determinant < 1e30);
  if (antialiased) {
    opacity *= sqrt(sharpDeterminant / determinant);
  }
  var color = paint.rgb;
  if (hasHarmonics) {
    color += paint.w * viewDependentColor(harmonics, texel, normalize(center - lens.eye), 1.0);
  }
  color = clamp(color, vec3f(0.0), vec3f(1e4));
  if (inLinearLight) {
    color = toLinear(min(color, vec3f(50.0)));
  }
  if (lens.nearnessUnit > 0.0) {
    color = vec3f(min(lens.nearnessUnit / seen.z, 1e4));
  }

  let toClip = vec2f(2.0, -2.0) / lens.size;
  let place = vec3f((slope * lens.focal + lens.middle) * toClip + vec2f(-1.0, 1.0), lens.near / seen.z);
  let first = vec2u(id.x * 2u, id.y);
  textureStore(ellipses, first, vec4u(bitcast<vec3u>(place), pack2x16float(color.rg)));
  textureStore(ellipses, first + vec2u(1u, 0u), vec4u(bitcast<vec3u>(shape * toClip.xyy), pack2x16float(vec2f(color.b, opacity))));
}
