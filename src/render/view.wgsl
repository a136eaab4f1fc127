// Put in front of every layer's shader, after the constant `ON_LLVMPIPE`.
struct View {
  // Scene space to clip space. Greater depth is nearer.
  toClip: mat4x4f,
  eye: vec3f,
  alwaysZero: u32,
  // The camera's axes in scene space.
  right: vec3f,
  // Of the vertical field.
  tanHalfFov: f32,
  up: vec3f,
  // Of the area that is drawn.
  pixels: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> neverWritten: u32;

// With MSAA, llvmpipe shades all of each 4 x 4 block that a triangle touches, unless the depth test comes
// after the shader. Seeming to write memory puts it there, which saves a sixth of a picture's time.
fn skipUncoveredPixels() {
  if (ON_LLVMPIPE && view.alwaysZero != 0u) {
    neverWritten = 1u;
  }
}
