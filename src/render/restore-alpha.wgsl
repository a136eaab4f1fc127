// Alpha to coverage also stores its alpha in the samples that it covers, which are opaque. This sets them right.
@fragment
fn opaque() -> @location(0) vec4f {
  return vec4f(1.0);
}
