// Of each pixel: the nearest surface, the farthest opaque sample, and a depth that parts the opaque samples in two.
@group(0) @binding(0) var opaqueDepth: texture_multisampled_2d<f32>;
@group(0) @binding(1) var glassDepth: texture_multisampled_2d<f32>;

@fragment
fn measure(@builtin(position) position: vec4f) -> @location(0) vec4f {
  var nearest = 0.0;
  var farthest = 1.0;
  var nearestGlass = 0.0;
  for (var index = 0; index < 4; index++) {
    let depth = textureLoad(opaqueDepth, vec2u(position.xy), index).x;
    nearest = max(nearest, depth);
    farthest = min(farthest, depth);
    nearestGlass = max(nearestGlass, textureLoad(glassDepth, vec2u(position.xy), index).x);
  }
  // On one sloping surface, all the samples belong together.
  let isEdge = nearest > farthest * 1.02;
  return vec4f(max(nearest, nearestGlass), farthest, select(nearest, (nearest + farthest) / 2.0, isEdge), 0.0);
}
