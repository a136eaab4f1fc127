import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../core/geometry.ts';
import { matrixOf } from '../../../data/model/nodes.ts';
import { type FbxRecord, integer, properties } from '../fbx-writer.ts';
import { BONES } from './figure.ts';
import type { Surface } from './surface.ts';

const ROOT = 0n;
const VISEMES = ['sil', 'pp', 'ff', 'th', 'dd', 'kk', 'ch', 'ss', 'nn', 'rr', 'aa', 'e', 'ih', 'oh', 'ou'];

/** How the figure's own space, in metres, becomes the file's. */
export interface Placement {
  turn(vector: Vec3): Vec3;
  scale: number;
}

/** Exporters hold floats and write them as doubles, which matters to how well they compress. */
const doubles = (vectors: number[][]): Float64Array => new Float64Array(new Float32Array(vectors.flat()));

const translation = (offset: Vec3): Float64Array =>
  matrixOf({ translation: offset, rotation: [0, 0, 0, 1], scale: [1, 1, 1] });

function layerElement(type: string, mapping: string, reference: string, ...data: FbxRecord[]): FbxRecord {
  const description: FbxRecord[] = [
    ['Version', [integer(101)]],
    ['Name', ['']],
    ['MappingInformationType', [mapping]],
    ['ReferenceInformationType', [reference]],
  ];
  return [`LayerElement${type}`, [integer(0)], [...description, ...data]];
}

/** Collects the `Objects` and `Connections` of the avatar's file. It starts with the skeleton. */
export class AvatarScene {
  readonly objects: FbxRecord[] = [];
  readonly connections: FbxRecord[] = [];
  private readonly bones = new Map<string | undefined, { id: bigint; position: Vec3 }>();

  constructor(private readonly placement: Placement) {
    this.bones.set(undefined, { id: this.add('Model', 'Armature', 'Null', ROOT, [properties()]), position: [0, 0, 0] });
    for (const bone of BONES) {
      const parent = this.bones.get(bone.parent) ?? { id: ROOT, position: [0, 0, 0] };
      const position = this.place(bone.position);
      const offset = vec3.subtract([0, 0, 0], position, parent.position) as Vec3;
      const id = this.add('Model', bone.name, 'LimbNode', parent.id, [
        properties(['Lcl Translation', 'Lcl Translation', ...offset]),
      ]);
      this.add('NodeAttribute', bone.name, 'LimbNode', id, [['TypeFlags', ['Skeleton']]]);
      this.bones.set(bone.name, { id, position });
    }
  }

  private place(point: Vec3): Vec3 {
    return vec3.scale([0, 0, 0], this.placement.turn(point), this.placement.scale) as Vec3;
  }

  private add(
    type: string,
    name: string,
    subtype: string,
    owner: bigint,
    children: FbxRecord[],
    property?: string,
  ): bigint {
    const id = BigInt(1000 + this.objects.length);
    const className = subtype === 'Cluster' || subtype === 'BlendShapeChannel' ? 'SubDeformer' : type;
    this.objects.push([type, [id, { type: className, name }, subtype], children]);
    this.connections.push(['C', property ? ['OP', id, owner, property] : ['OO', id, owner]]);
    return id;
  }

  addMesh(name: string, surface: Surface, texture: Uint8Array | undefined, shapeCount: number): void {
    const node = this.add('Model', name, 'Mesh', ROOT, [properties()]);
    const geometry = this.addGeometry(name, surface, node);
    this.addSkin(name, surface, geometry);
    if (shapeCount > 0) this.addShapes(name, surface, geometry, shapeCount);

    const color = properties(['DiffuseColor', 'Color', 0.8, 0.8, 0.8]);
    const material = this.add('Material', name, '', node, [['ShadingModel', ['lambert']], color]);
    if (!texture) return;
    const path = (key: string): FbxRecord => [key, [`${name}.png`]];
    const use = this.add('Texture', name, '', material, [path('FileName'), path('RelativeFilename')], 'DiffuseColor');
    this.add('Video', name, 'Clip', use, [
      ['Type', ['Clip']],
      path('Filename'),
      path('RelativeFilename'),
      ['Content', [texture]],
    ]);
  }

  private addGeometry(name: string, { points, normals, uvs, polygons }: Surface, node: bigint): bigint {
    const corners = polygons.flat();
    const ends = polygons.flatMap((polygon) =>
      polygon.map(({ point }, index) => (index + 1 < polygon.length ? point : ~point)),
    );
    const turned = normals.map(this.placement.turn);
    const uvIndices = new Int32Array(corners.map(({ uv }) => uv));
    const layer = ['Normal', 'UV', 'Material'].map(
      (type): FbxRecord => [
        'LayerElement',
        [],
        [
          ['Type', [`LayerElement${type}`]],
          ['TypedIndex', [integer(0)]],
        ],
      ],
    );
    return this.add('Geometry', name, 'Mesh', node, [
      ['Vertices', [doubles(points.map((point) => this.place(point)))]],
      ['PolygonVertexIndex', [new Int32Array(ends)]],
      layerElement('Normal', 'ByPolygonVertex', 'Direct', [
        'Normals',
        [doubles(corners.map(({ point }) => turned[point]))],
      ]),
      layerElement('UV', 'ByPolygonVertex', 'IndexToDirect', ['UV', [doubles(uvs)]], ['UVIndex', [uvIndices]]),
      layerElement('Material', 'AllSame', 'IndexToDirect', ['Materials', [Int32Array.of(0)]]),
      ['Layer', [integer(0)], layer],
    ]);
  }

  private addSkin(name: string, { weights }: Surface, geometry: bigint): void {
    const skin = this.add('Deformer', name, 'Skin', geometry, [['Version', [integer(101)]]]);
    for (const [boneName, { id, position }] of this.bones) {
      if (boneName === undefined) continue;
      const entries = weights.get(boneName) ?? [];
      const cluster = this.add('Deformer', boneName, 'Cluster', skin, [
        ['Indexes', [new Int32Array(entries.map(([point]) => point))]],
        ['Weights', [doubles(entries.map(([, weight]) => [weight]))]],
        ['Transform', [translation(vec3.negate([0, 0, 0], position) as Vec3)]],
        ['TransformLink', [translation(position)]],
      ]);
      this.connections.push(['C', ['OO', id, cluster]]);
    }
  }

  /** Each shape puffs out one patch of the face, about a fifth of it. */
  private addShapes(name: string, { points, normals }: Surface, geometry: bigint, count: number): void {
    const set = this.add('Deformer', name, 'BlendShape', geometry, [['Version', [integer(100)]]]);
    const reach = 0.22;
    for (let shape = 0; shape < count; shape++) {
      const centre: Vec3 = [Math.sin(shape * 2.4) * 0.12, 1.02 + Math.sin(shape * 1.1) * 0.08, 0.24];
      const depths = points.map((point) => 0.03 * Math.max(1 - vec3.distance(point, centre) / reach, 0) ** 2);
      const moved = [...depths.keys()].filter((point) => depths[point] > 0);
      const offsets = moved.map((point) => this.place(vec3.scale([0, 0, 0], normals[point], depths[point]) as Vec3));
      const shapeName = shape < VISEMES.length ? `vrc.v_${VISEMES[shape]}` : `Expression ${shape}`;
      const channel = this.add('Deformer', shapeName, 'BlendShapeChannel', set, [
        ['DeformPercent', [0]],
        ['FullWeights', [Float64Array.of(100)]],
      ]);
      this.add('Geometry', shapeName, 'Shape', channel, [
        ['Indexes', [new Int32Array(moved)]],
        ['Vertices', [doubles(offsets)]],
        ['Normals', [new Float64Array(moved.length * 3)]],
      ]);
    }
  }
}
