// What drawing and colouring share: one part of a capture, decoded as slapsplat's shader decodes it.
struct Part {
  // From object space, where a packed position is in thousandths, to scene space.
  placement: mat4x4f,
  // In object space.
  eye: vec3f,
  customScale: f32,
  shImpact: f32,
  brightness: f32,
  gamma: f32,
  emission: f32,
  // Swatches raise their colour to the power 1.4, and obeloids do not.
  power: f32,
}

@group(1) @binding(0) var<uniform> part: Part;
@group(1) @binding(1) var image: texture_2d<u32>;

fn positionOf(packed: vec4u) -> vec3f {
  return vec3f(bitcast<vec3i>(vec3u(packed.x << 16u, packed.x, packed.y << 16u)) >> vec3u(16u)) / 1000.0;
}
