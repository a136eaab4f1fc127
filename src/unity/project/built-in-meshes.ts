import type { Vec2, Vec3 } from '../../core/geometry.ts';
import type { Mesh } from '../../data/model/model.ts';

/** In Unity's space. */
interface Vertex {
  position: Vec3;
  normal: Vec3;
  uv: Vec2;
}

/** A grid of vertices. Seen from its front in Unity, `u` runs to the right and `v` up. */
interface Patch {
  columns: number;
  rows: number;
  at(u: number, v: number): Vertex;
}

const AROUND = 24;
const CYLINDER_SIDES = 20;
const CAPSULE_SIDES = 32;

function flat(normal: Vec3, right: Vec3, up: Vec3, size: number, lift: number, cells = 1): Patch {
  const at = (u: number, v: number): Vertex => ({
    position: normal.map(
      (_, axis) => normal[axis] * lift + (right[axis] * (u - 0.5) + up[axis] * (v - 0.5)) * size,
    ) as Vec3,
    normal,
    uv: [u, v],
  });
  return { columns: cells, rows: cells, at };
}

/** A band of a sphere of radius 0.5 between two latitudes, raised by `lift` in a shape `height` tall. */
function band(
  from: number,
  to: number,
  rows: number,
  lift: (v: number) => number,
  height: number,
  columns = AROUND,
): Patch {
  const at = (u: number, v: number): Vertex => {
    const [latitude, longitude] = [(from + (to - from) * v) * (Math.PI / 2), u * 2 * Math.PI];
    const normal: Vec3 = [
      Math.cos(longitude) * Math.cos(latitude),
      Math.sin(latitude),
      Math.sin(longitude) * Math.cos(latitude),
    ];
    const y = normal[1] / 2 + lift(v);
    return {
      position: [normal[0] / 2, y, normal[2] / 2],
      normal,
      uv: [u, height === 1 ? latitude / Math.PI + 0.5 : y / height + 0.5],
    };
  };
  return { columns, rows, at };
}

function cap(side: 1 | -1): Patch {
  const at = (u: number, v: number): Vertex => {
    const radius = (side > 0 ? 1 - v : v) / 2;
    const [x, z] = [Math.cos(u * 2 * Math.PI) * radius, Math.sin(u * 2 * Math.PI) * radius];
    return { position: [x, side, z], normal: [0, side, 0], uv: [x + 0.5, z * side + 0.5] };
  };
  return { columns: CYLINDER_SIDES, rows: 1, at };
}

/** Each has as many triangles as Unity's own, since they count for an avatar's rank. */
const SHAPES: Record<string, [name: string, patches: () => Patch[]] | undefined> = {
  10202: [
    'Cube',
    () => [
      flat([0, 0, 1], [-1, 0, 0], [0, 1, 0], 1, 0.5),
      flat([0, 0, -1], [-1, 0, 0], [0, -1, 0], 1, 0.5),
      flat([0, 1, 0], [-1, 0, 0], [0, 0, -1], 1, 0.5),
      flat([0, -1, 0], [-1, 0, 0], [0, 0, 1], 1, 0.5),
      flat([1, 0, 0], [0, 0, 1], [0, 1, 0], 1, 0.5),
      flat([-1, 0, 0], [0, 0, -1], [0, 1, 0], 1, 0.5),
    ],
  ],
  10206: ['Cylinder', () => [band(0, 0, 1, (v) => v * 2 - 1, 2, CYLINDER_SIDES), cap(1), cap(-1)]],
  10207: ['Sphere', () => [band(-1, 0, 8, () => 0, 1), band(0, 1, 9, () => 0, 1)]],
  10208: [
    'Capsule',
    () => [
      band(-1, 0, 6, () => -0.5, 2, CAPSULE_SIDES),
      band(0, 0, 2, (v) => v - 0.5, 2, CAPSULE_SIDES),
      band(0, 1, 6, () => 0.5, 2, CAPSULE_SIDES),
    ],
  ],
  10209: ['Plane', () => [flat([0, 1, 0], [-1, 0, 0], [0, 0, -1], 10, 0, 10)]],
  10210: ['Quad', () => [flat([0, 0, -1], [1, 0, 0], [0, 1, 0], 1, 0)]],
};

/** One of Unity's six shapes, mirrored into right-handed space like every other mesh. */
export function builtInMesh(fileId: string): Mesh | null {
  const [name, patches] = (/^\d+$/.test(fileId) && SHAPES[fileId]) || [];
  if (!name || !patches) return null;
  const vertices: Vertex[] = [];
  const indices: number[] = [];
  const apart = (first: number, second: number): boolean =>
    vertices[first].position.some((value, axis) => Math.abs(value - vertices[second].position[axis]) > 1e-9);
  for (const { columns, rows, at } of patches()) {
    const start = vertices.length;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) vertices.push(at(column / columns, row / rows));
    }
    for (let cell = 0; cell < rows * columns; cell++) {
      const below = start + cell + Math.floor(cell / columns);
      const above = below + columns + 1;
      // At a pole one of the two triangles has no area.
      if (apart(below, below + 1)) indices.push(below, below + 1, above);
      if (apart(above, above + 1)) indices.push(below + 1, above + 1, above);
    }
  }
  const mirror = ([x, y, z]: Vec3): Vec3 => [-x, y, z];
  return {
    name,
    positions: new Float32Array(vertices.flatMap(({ position }) => mirror(position))),
    normals: new Float32Array(vertices.flatMap(({ normal }) => mirror(normal))),
    uv0: new Float32Array(vertices.flatMap(({ uv }) => uv)),
    indices: new Uint32Array(indices),
    submeshes: [{ start: 0, count: indices.length }],
    blendShapes: [],
  };
}
