// Lays a sheet of Gaussians over the picture. They blend in display colour, which no blend state can do.
override inLinearLight: bool;
override onTransparent: bool;

@group(1) @binding(0) var sheet: texture_2d<f32>;
// Linear and premultiplied, but for an opaque background, which is in the colour and not in the alpha.
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var depthRange: texture_2d<f32>;

fn mixedAt(pixel: vec2u) -> vec4f {
  let above = textureLoad(sheet, pixel, 0);
  let below = textureLoad(picture, pixel, 0);
  let clear = 1.0 - above.a;
  let alpha = above.a + clear * below.a;
  if (inLinearLight) {
    return vec4f(above.rgb + clear * below.rgb, alpha);
  }
  let cover = select(vec2f(1.0), max(vec2f(below.a, alpha), vec2f(1e-6)), onTransparent);
  let display = above.rgb + clear * toDisplay(below.rgb / cover.x) * cover.x;
  return vec4f(toLinear(saturate(display / cover.y)) * cover.y, alpha);
}

@fragment
fn front(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return mixedAt(vec2u(position.xy));
}

struct Behind {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

// The depth test leaves out the samples of a nearer edge.
@fragment
fn behind(@builtin(position) position: vec4f) -> Behind {
  let pixel = vec2u(position.xy);
  if (textureLoad(sheet, pixel, 0).a == 0.0) {
    discard;
  }
  return Behind(mixedAt(pixel), textureLoad(depthRange, pixel, 0).z);
}
