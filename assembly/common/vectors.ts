/** Vector `index` of an array of f32 x, y, z, with 0 in the fourth lane. */
export function vectorAt(array: usize, index: u32): v128 {
  return f32x4.replace_lane(v128.load(array + index * 12), 3, 0);
}

export function dot(first: v128, second: v128): f32 {
  const products = f32x4.mul(first, second);
  return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
}

function rotated(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

export function cross(first: v128, second: v128): v128 {
  return rotated(f32x4.sub(f32x4.mul(first, rotated(second)), f32x4.mul(rotated(first), second)));
}

/** The triangle's normal, as long as twice its area. */
export function areaNormal(first: v128, second: v128, third: v128): v128 {
  return cross(f32x4.sub(second, first), f32x4.sub(third, first));
}
