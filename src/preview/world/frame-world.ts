import { glMatrix, vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { moved } from '../../render/camera.ts';
import type { Framing, SceneMesh } from '../../render/scene.ts';
import { centreOf, diagonalOf, medianOf, unionOf } from '../../unity/project/survey.ts';
import type { Spawn } from '../../unity/project/world.ts';
import { ceilingAbove } from './ceiling.ts';
import { countOf, forEachBox, someCopies } from './copies.ts';
import { cutAway } from './cutaway.ts';
import type { Solids } from './sight-lines.ts';
import { allFlagged, normalOf, verticesWithin } from './triangles.ts';

export interface Scenery extends Solids {
  /** What a picture of the whole world holds. */
  subject: Bounds[];
  spawn: Spawn | null;
}

/** A framing, and the world as it has to be drawn for it. */
export interface Shot extends Solids {
  framing: Framing;
}

const PITCH = { outdoors: 25, indoors: 45 };
const ASIDE = 25;
/** The part of all upright surface that has to face one way, unopposed, for that to be the front. */
const ONE_SIDED = 0.15;
/** What reaches this far towards the ceiling is taken for wall. */
const WALL_FROM = 0.7;

const CORNER_FLOATS = 24;

function writeCorners({ min, max }: Bounds, into: Float32Array, start: number): void {
  for (let corner = 0; corner < 8; corner++) {
    for (let axis = 0; axis < 3; axis++) into[start + corner * 3 + axis] = (corner >> axis) & 1 ? max[axis] : min[axis];
  }
}

export function cornersOf(boxes: Bounds[]): Float32Array {
  const corners = new Float32Array(boxes.length * CORNER_FLOATS);
  for (const [index, box] of boxes.entries()) writeCorners(box, corners, index * CORNER_FLOATS);
  return corners;
}

/** The middle of a smaller piece near the middle of them all: furniture, if this is a room. */
function typicalPlace(subject: Bounds[]): Vec3 | null {
  const usualSize = medianOf(subject.map(diagonalOf));
  const middle = centreOf(unionOf(subject));
  const distances = subject.map((box) =>
    diagonalOf(box) <= usualSize ? vec3.distance(centreOf(box), middle) : Infinity,
  );
  if (subject.length < 2) return null;
  const nearest = subject[distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance)))];
  const [x, , z] = centreOf(nearest);
  return [x, nearest.max[1] + 0.05, z];
}

/** Signs, screens and open sets have a front, and are seen from there. Undefined for all else. */
function frontYawOf(mesh: SceneMesh, isSubject: Uint8Array): number | undefined {
  const normal: vec3 = [0, 0, 0];
  let [x, z, upright] = [0, 0, 0];
  for (let at = 0; at < mesh.indices.length; at += 3) {
    if (!allFlagged(mesh, at, isSubject)) continue;
    normalOf(mesh, at, normal);
    x += normal[0];
    z += normal[2];
    upright += Math.sqrt(normal[0] ** 2 + normal[2] ** 2);
  }
  return Math.hypot(x, z) > upright * ONE_SIDED ? glMatrix.toDegree(Math.atan2(z, x)) : undefined;
}

/** The corners of the figure and of the copies within `kept`, and the vertices that are flagged. */
function pointsOf(
  { mesh: { positions }, copies }: Solids,
  isSubject: Uint8Array,
  kept: Bounds,
  figure: Bounds[],
): Float32Array {
  const boxes = copies.reduce((count, group) => count + countOf(group), figure.length);
  if (boxes === 0 && !isSubject.includes(0)) return positions;
  const points = new Float32Array(boxes * CORNER_FLOATS + positions.length);
  points.set(cornersOf(figure));
  let filled = figure.length * CORNER_FLOATS;
  for (const group of copies) {
    forEachBox(group, (box) => {
      if (!box.min.every((least, axis) => least >= kept.min[axis] && box.max[axis] <= kept.max[axis])) return;
      writeCorners(box, points, filled);
      filled += CORNER_FLOATS;
    });
  }
  for (let at = 0; at < positions.length; at += 3) {
    if (isSubject[at / 3] === 1) for (let axis = 0; axis < 3; axis++) points[filled++] = positions[at + axis];
  }
  return points.subarray(0, filled);
}

/** The whole world from above and outside, with `figure` in it. A closed room is opened like a doll's house. */
export function frameWorld({ mesh, copies, subject, spawn }: Scenery, figure: Bounds[]): Shot {
  const box = unionOf([...subject, ...figure]);
  const margin = diagonalOf(box) / 100;
  const kept = { min: moved(box.min, [1, 1, 1], -margin), max: moved(box.max, [1, 1, 1], margin) };
  const isSubject = verticesWithin(mesh, kept);
  const points = pointsOf({ mesh, copies }, isSubject, kept, figure);
  const place = spawn ? moved(spawn.position, [0, 1, 0], 1.2) : typicalPlace(subject);
  const ceiling = place && ceilingAbove(place, box, { mesh, copies });
  if (place && ceiling !== null) {
    kept.max[1] = place[1] + (ceiling - place[1]) * WALL_FROM;
    const below = copies.map((group) => someCopies(group, ({ min }) => min[1] < kept.max[1]));
    return { mesh: cutAway(mesh, kept, place), copies: below, framing: { points, pitch: PITCH.indoors } };
  }
  const [x, , z] = centreOf(box);
  const frontYaw = copies.length > 0 ? undefined : frontYawOf(mesh, isSubject);
  // Named views keep to the axes, so only the usual view turns.
  const yaw = frontYaw === undefined ? undefined : frontYaw - ASIDE;
  return { mesh: cutAway(mesh, kept, [x, kept.max[1], z]), copies, framing: { points, pitch: PITCH.outdoors, yaw } };
}
