import { quat, vec3 } from 'gl-matrix';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { SH_C0 } from '../../src/data/splat/source.ts';

const NAMES = 'x y z scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 f_dc_0 f_dc_1 f_dc_2 opacity'.split(' ');

/** Plain rows with no harmonics, as a PLY. */
export function plyOf(rows, comment = '') {
  const properties = NAMES.map((name) => `property float ${name}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\n${comment}element vertex ${rows.length}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), new Uint8Array(Float32Array.from(rows.flat()).buffer)]);
}

const fromUpright = ([x, y, z]) => [x, -y, -z];

/** A flat splat, given in upright axes. */
export function disc(at, normal, size, color, opacity = 0.9) {
  const [x, y, z, w] = quat.rotationTo([], [0, 0, 1], vec3.normalize([], fromUpright(normal)));
  const sizes = [size, size, size / 10].map(Math.log);
  const shades = color.map((part) => (part - 0.5) / SH_C0);
  return [...fromUpright(at), ...sizes, w, x, y, z, ...shades, Math.log(opacity / (1 - opacity))];
}

/** A ball that `paint` colours by each splat's direction from its centre. */
export function ball(count, radius, paint, center = [0, 0, 0]) {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * index + 1) / count;
    const normal = [
      Math.sqrt(1 - y * y) * Math.cos(2.39996 * index),
      y,
      Math.sqrt(1 - y * y) * Math.sin(2.39996 * index),
    ];
    return disc(vec3.scaleAndAdd([], center, normal, radius), normal, (2.6 * radius) / Math.sqrt(count), paint(normal));
  });
}

export const STEP = { x: 1, height: 0.18 };
/** It is in the wall at z = -2. */
export const DOORWAY = { left: -1.4, right: -0.6, height: 2 };
/** No camera saw the floor here. */
export const UNSEEN = { x: -0.5, z: 0.5, radius: 0.4 };

/** A room of 5 x 2.5 x 4 metres whose floor is at y = 0, with a step and a doorway. Its splats are a little astray. */
export function room(spacing = 0.07) {
  const random = seededRandom(3);
  const rows = [];
  function face(corner, along, across, tint, keeps = () => true) {
    const normal = vec3.cross([], along, across);
    const [columns, lines] = [along, across].map((side) => Math.ceil(vec3.length(side) / spacing));
    for (let index = 0; index < columns * lines; index++) {
      const [u, v] = [((index % columns) + random()) / columns, (Math.floor(index / columns) + random()) / lines];
      const exact = vec3.scaleAndAdd([], vec3.scaleAndAdd([], corner, along, u), across, v);
      const at = exact.map((part) => part + 0.016 * (random() - 0.5));
      const shade = 0.8 + 0.15 * Math.sin(5 * (at[0] + at[2])) * Math.cos(4 * at[1]) + 0.1 * random();
      if (keeps(exact))
        rows.push(
          disc(
            at,
            normal,
            spacing * (0.5 + 0.3 * random()),
            tint.map((part) => part * shade),
          ),
        );
    }
  }
  const isSeen = ([x, , z]) => Math.hypot(x - UNSEEN.x, z - UNSEEN.z) > UNSEEN.radius;
  const isWall = ([x, y]) => x < DOORWAY.left || x > DOORWAY.right || y > DOORWAY.height;
  face([-2.5, 0, -2], [2.5 + STEP.x, 0, 0], [0, 0, 4], [0.55, 0.4, 0.25], isSeen);
  face([STEP.x, 0, -2], [0, STEP.height, 0], [0, 0, 4], [0.3, 0.2, 0.1]);
  face([STEP.x, STEP.height, -2], [2.5 - STEP.x, 0, 0], [0, 0, 4], [0.6, 0.2, 0.2]);
  face([-2.5, 2.5, -2], [5, 0, 0], [0, 0, 4], [0.9, 0.9, 0.9]);
  face([-2.5, 0, -2], [5, 0, 0], [0, 2.5, 0], [0.8, 0.8, 0.5], isWall);
  face([-2.5, 0, 2], [5, 0, 0], [0, 2.5, 0], [0.4, 0.6, 0.8]);
  face([-2.5, 0, -2], [0, 0, 4], [0, 2.5, 0], [0.4, 0.7, 0.4]);
  face([2.5, 0, -2], [0, 0, 4], [0, 2.5, 0], [0.7, 0.5, 0.7]);
  return rows;
}
