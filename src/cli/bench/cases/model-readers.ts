import { influencesOfJoints, selectInfluences } from '../../../data/model/influences.ts';
import type { Mesh, Model } from '../../../data/model/model.ts';
import { withNormals } from '../../../data/model/normals.ts';
import { type Polygons, triangulatePolygons } from '../../../data/model/polygons.ts';
import { decodeFbx } from '../../../formats/fbx/index.ts';
import { decodeObj } from '../../../formats/obj/index.ts';
import { openMeshKernels } from '../../../kernels/mesh.ts';
import { type WeldStream, weld, weldBytes } from '../../../kernels/weld.ts';
import { sampleAvatarFbx, sampleAvatarObj } from '../../samples/avatar.ts';
import type { BenchCase, PreparedCase } from '../case.ts';

const TRIANGLES = 6000;

const sampleFbx = (encoding: 'binary' | 'ascii'): Promise<Buffer> =>
  sampleAvatarFbx({ triangles: TRIANGLES, blendShapes: 0, textureSize: 0, encoding });

const sampleBody = (): Mesh => decodeObj(sampleAvatarObj(TRIANGLES)).meshes[1];

function decoding(file: Buffer, decode: (bytes: Uint8Array) => Model): PreparedCase {
  const items = decode(file).meshes.reduce((sum, mesh) => sum + mesh.positions.length / 3, 0);
  return { run: () => decode(file), bytes: file.length, item: 'vertices', items };
}

/** One gear with `teeth` teeth, and so as many concave corners, used for each of `count` faces. */
function gears(teeth: number, count: number): Polygons<never> {
  const size = teeth * 2;
  const points = Array.from({ length: size }, (_, corner) => {
    const radius = corner % 2 ? 1 : 1.3;
    return [radius * Math.cos((Math.PI * corner) / teeth), radius * Math.sin((Math.PI * corner) / teeth), 0];
  });
  const corners = Int32Array.from({ length: size * count }, (_, at) => ((at + 1) % size ? at % size : -size));
  const materials = { polygonMaterials: Int32Array.of(0), materialCount: 1 };
  return { points: new Float64Array(points.flat()), scale: 1, corners, layers: {}, ...materials };
}

export const cases: BenchCase[] = [
  { name: 'decode/fbx-binary', prepare: async () => decoding(await sampleFbx('binary'), decodeFbx) },
  { name: 'decode/fbx-ascii', prepare: async () => decoding(await sampleFbx('ascii'), decodeFbx) },
  { name: 'decode/obj', prepare: () => decoding(sampleAvatarObj(TRIANGLES), decodeObj) },
  {
    name: 'kernel/weld',
    prepare() {
      const { positions, indices } = sampleBody();
      const streams: WeldStream[] = [{ values: positions, width: 3, indices }];
      function run(): unknown {
        using arena = openMeshKernels(weldBytes(indices.length, streams));
        return weld(arena, indices.length, streams).take(streams[0]);
      }
      return { run, bytes: indices.length * 12, item: 'corners', items: indices.length };
    },
  },
  {
    name: 'kernel/triangulate',
    prepare() {
      const polygons = gears(12, 500);
      const items = polygons.corners.length;
      return { run: () => triangulatePolygons('gears', polygons), bytes: items * 12, item: 'corners', items };
    },
  },
  {
    name: 'kernel/smooth-normals',
    prepare() {
      const mesh = { ...sampleBody(), normals: undefined };
      return {
        run: () => withNormals(mesh),
        bytes: mesh.positions.byteLength,
        item: 'vertices',
        items: mesh.positions.length / 3,
      };
    },
  },
  {
    name: 'kernel/skin-weights',
    prepare() {
      const vertices = Uint32Array.from({ length: 40_000 }, (_, vertex) => vertex);
      const joint = { points: new Int32Array(vertices), strengths: new Float64Array(vertices.length).fill(0.25) };
      return {
        run: () => selectInfluences(influencesOfJoints([joint, joint, joint, joint], vertices.length), vertices),
        bytes: vertices.length * 32,
        item: 'weights',
        items: vertices.length,
      };
    },
  },
];
