import type { Vec3 } from '../../core/geometry.ts';
import { AvatarScene, type Placement } from './avatar/fbx-scene.ts';
import { FIGURE_HEIGHT, MESHES } from './avatar/figure.ts';
import { paintTexture } from './avatar/paint.ts';
import { buildSurface, type Surface, sizeOf } from './avatar/surface.ts';
import { encodeAsciiFbx, encodeBinaryFbx, type FbxRecord, integer, properties } from './fbx-writer.ts';

/** Only `z-up` is declared in the file. The others are saved as if by mistake. */
const ORIENTATIONS = {
  upright: (vector) => vector,
  'z-up': ([x, y, z]) => [x, -z, y],
  lying: ([x, y, z]) => [x, z, -y],
  'upside-down': ([x, y, z]) => [-x, -y, z],
  backwards: ([x, y, z]) => [-x, y, -z],
} satisfies Record<string, (vector: Vec3) => Vec3>;

export interface SampleAvatarOptions {
  /** A whole number from 0 that picks the colours. */
  seed?: number;
  /** Met to within a few percent. */
  triangles?: number;
  /** In metres, to the tips of the ears. */
  height?: number;
  blendShapes?: number;
  /** The file's unit: 1 for centimetres, 100 for metres, 2.54 for inches. */
  centimetresPerUnit?: number;
  orientation?: keyof typeof ORIENTATIONS;
  /** The side of the two embedded PNGs; 0 for none. */
  textureSize?: number;
  encoding?: 'binary' | 'ascii';
}

function buildSurfaces(triangles = 12_000): [name: string, surface: Surface][] {
  const totalSize = Object.values(MESHES)
    .flat()
    .reduce((sum, part) => sum + sizeOf(part), 0);
  return Object.entries(MESHES).map(([name, parts]) => [name, buildSurface(parts, triangles / totalSize)]);
}

function globalSettings(zUp: boolean, centimetresPerUnit: number): FbxRecord {
  const axes = {
    UpAxis: zUp ? 2 : 1,
    UpAxisSign: 1,
    FrontAxis: zUp ? 1 : 2,
    FrontAxisSign: zUp ? -1 : 1,
    CoordAxis: 0,
    CoordAxisSign: 1,
  };
  const settings = properties(
    ...Object.entries(axes).map(([name, value]): Parameters<typeof properties>[number] => [
      name,
      'int',
      integer(value),
    ]),
    ['UnitScaleFactor', 'double', centimetresPerUnit],
  );
  return ['GlobalSettings', [], [['Version', [integer(1000)]], settings]];
}

/** A cat-eared figure in a hoodie: two skinned, textured meshes on a humanoid skeleton. */
export async function sampleAvatarFbx(options: SampleAvatarOptions = {}): Promise<Buffer> {
  const { seed = 0, height = FIGURE_HEIGHT, blendShapes = 15, textureSize = 512 } = options;
  const { centimetresPerUnit = 100, orientation = 'upright' } = options;
  const placement: Placement = {
    turn: ORIENTATIONS[orientation],
    scale: (height / FIGURE_HEIGHT) * (100 / centimetresPerUnit),
  };
  const scene = new AvatarScene(placement);
  for (const [name, surface] of buildSurfaces(options.triangles)) {
    const texture = textureSize > 0 ? await paintTexture(name, textureSize, seed) : undefined;
    scene.addMesh(name, surface, texture, name === 'Face' ? blendShapes : 0);
  }
  return (options.encoding === 'ascii' ? encodeAsciiFbx : encodeBinaryFbx)([
    globalSettings(orientation === 'z-up', centimetresPerUnit),
    ['Objects', [], scene.objects],
    ['Connections', [], scene.connections],
  ]);
}

/** The same figure as an OBJ, with UVs and normals but no materials. */
export function sampleAvatarObj(triangles?: number): Buffer {
  const lines: string[] = [];
  for (const [name, { points, uvs, normals, polygons }] of buildSurfaces(triangles)) {
    lines.push(`g ${name}`);
    for (const [keyword, vectors] of Object.entries({ v: points, vt: uvs, vn: normals })) {
      for (const vector of vectors) lines.push(`${keyword} ${vector.map((value) => value.toFixed(6)).join(' ')}`);
    }
    for (const polygon of polygons) {
      const corners = polygon.map(
        ({ point, uv }) => `${point - points.length}/${uv - uvs.length}/${point - points.length}`,
      );
      lines.push(`f ${corners.join(' ')}`);
    }
  }
  return Buffer.from(`${lines.join('\n')}\n`);
}
