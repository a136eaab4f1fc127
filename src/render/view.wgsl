// Put in front of every layer's shader.
struct View {
  // Scene space to clip space. Greater depth is nearer.
  toClip: mat4x4f,
  eye: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
