// Keeps a picture of the Gaussians at a quarter of the size, in a form that every adapter can filter.
@group(0) @binding(0) var drawn: texture_2d<f32>;
@group(0) @binding(1) var kept: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn keep(@builtin(global_invocation_id) id: vec3u) {
  textureStore(kept, id.xy, textureLoad(drawn, id.xy, 0));
}
