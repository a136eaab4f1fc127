export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}
