// The steps of data/model/shading.ts. mesh-program.ts writes the stages that call them, a pair for each
// arrangement of steps. Directions are in the camera's axes, so the light moves with it.

const TO_LIGHT = vec3f(-0.36, 0.48, 0.8);
const LUMA = vec3f(0.3, 0.59, 0.11);

var<private> color: vec3f;
var<private> alpha: f32;
var<private> albedo: vec3f;
var<private> normal: vec3f;
var<private> toEye: vec3f;
// 0 in a toon surface's shade.
var<private> litness: f32 = 1.0;

fn toCamera(direction: vec3f) -> vec3f {
  return vec3f(dot(direction, view.right), dot(direction, view.up), dot(direction, cross(view.right, view.up)));
}

// A vertex with no normal shows its colour.
fn unitNormal(direction: vec3f) -> vec3f {
  return select(TO_LIGHT, normalize(direction), dot(direction, direction) > 0.0);
}

// Cofactors keep normals right under an uneven scale.
fn placeNormal(placement: mat4x3f, direction: vec3f) -> vec3f {
  let m = placement;
  return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * direction;
}

fn moveUv(uv: vec2f, linear: vec4f, offset: vec4f) -> vec2f {
  return linear.xy * uv.x + linear.zw * uv.y + offset.xy;
}

fn matcapUv() -> vec2f {
  let across = normalize(vec3f(toEye.z, 0.0, -toEye.x));
  return 0.5 + 0.5 * vec2f(dot(across, normal), -dot(cross(toEye, across), normal));
}

fn withinDecal(uv: vec2f) -> f32 {
  return f32(all(uv == saturate(uv)));
}

// An edge is never sharper than a pixel.
fn slope(value: f32, edge: vec2f) -> f32 {
  return saturate((value - (edge.x + edge.y) * 0.5) / max(edge.y - edge.x, fwidth(value) + 1e-5) + 0.5);
}

// The tangents come from how the UVs change across the screen, so meshes need none.
fn bump(texel: vec3f, scale: f32, uv: vec2f, point: vec3f) {
  let acrossDown = cross(dpdy(point), normal);
  let acrossRight = cross(normal, dpdx(point));
  let alongU = acrossDown * dpdx(uv.x) + acrossRight * dpdy(uv.x);
  let alongV = acrossDown * dpdx(uv.y) + acrossRight * dpdy(uv.y);
  let size = sign(dot(acrossDown, dpdx(point))) * inverseSqrt(max(max(dot(alongU, alongU), dot(alongV, alongV)), 1e-36));
  let tilt = texel * 2.0 - 1.0;
  normal = normalize((alongU * tilt.x - alongV * tilt.y) * (size * scale) + normal * max(tilt.z, 0.01));
}

fn toned(plain: vec3f, hsvg: vec4f) -> vec3f {
  let c = pow(max(plain, vec3f(1e-9)), vec3f(hsvg.w));
  let most = max(c.r, max(c.g, c.b));
  let chroma = most - min(c.r, min(c.g, c.b));
  let sides = (c.gbr - c.brg) / (chroma + 1e-9) + vec3f(0.0, 2.0, 4.0);
  let hue = select(select(sides.z, sides.y, most == c.g), sides.x, most == c.r) / 6.0 + hsvg.x;
  let pure = saturate(abs(fract(hue - vec3f(0.0, 1.0, 2.0) / 3.0) * 6.0 - 3.0) - 1.0);
  return mix(vec3f(1.0), pure, saturate(chroma / most * hsvg.y)) * saturate(most * hsvg.z);
}

fn turnedInRgb(angle: f32) -> vec3f {
  let grey = vec3f(inverseSqrt(3.0));
  return mix(grey * dot(grey, color), color, cos(angle)) + cross(grey, color) * sin(angle);
}

// Björn Ottosson's matrices, a row to each column.
fn turnedInOklab(angle: f32) -> vec3f {
  let cones = color * mat3x3f(0.412221, 0.536333, 0.051446, 0.211903, 0.6807, 0.107397, 0.088302, 0.281719, 0.629979);
  let lab = pow(max(cones, vec3f(1e-9)), vec3f(1.0 / 3.0))
    * mat3x3f(0.210454, 0.793618, -0.004072, 1.977998, -2.428592, 0.450594, 0.025904, 0.782772, -0.808676);
  let turned = vec3f(lab.x, lab.yz * cos(angle) + vec2f(-lab.z, lab.y) * sin(angle));
  let roots = turned * mat3x3f(1.0, 0.396338, 0.215804, 1.0, -0.105561, -0.063854, 1.0, -0.089484, -1.291486);
  return roots * roots * roots
    * mat3x3f(4.076742, -3.307712, 0.23097, -1.268438, 2.609757, -0.341319, -0.004196, -0.703419, 1.707615);
}

fn encoded(linear: vec3f) -> vec3f {
  return select(1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear < vec3f(0.0031308));
}

fn rim(facing: f32, power: f32, lift: f32) -> f32 {
  return pow(clamp(1.0 - facing + lift, 1e-6, 1.0), power);
}

// A wide key light beside the camera, and a fill that is brighter from above.
fn softLight(occlusion: f32) -> f32 {
  return (0.34 + 0.1 * normal.y) * occlusion + 0.68 * saturate(dot(normal, TO_LIGHT) * 0.9 + 0.1);
}

// The studio in a mirror: a bright ceiling, a darker floor and the key light, all blurred by roughness.
fn reflected(smoothness: f32) -> f32 {
  let roughness = 1.0 - smoothness;
  let way = reflect(-toEye, normal);
  let room = 0.62 + 0.36 * clamp(way.y / (roughness + 0.15), -1.0, 1.0);
  let spread = 0.04 + roughness * roughness;
  let key = saturate(1.0 - (1.0 - dot(way, TO_LIGHT)) / spread);
  return mix(room + key * key * 0.6 / spread, softLight(1.0), roughness);
}

fn withMetal(metallic: f32, smoothness: f32) -> vec3f {
  // What is fully rough gets no sheen, so that black stays black.
  return color * (1.0 - metallic) + mix(vec3f(0.04 * smoothness), albedo, metallic) * reflected(smoothness);
}

fn withSpecular(specular: vec3f, smoothness: f32) -> vec3f {
  return color * (1.0 - max(specular.r, max(specular.g, specular.b))) + specular * reflected(smoothness);
}
