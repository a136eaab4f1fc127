import { quat } from 'gl-matrix';
import type { Vec3 } from '../../../core/geometry.ts';
import { FILE_HEADER, formatList, formatName, formatVector, OBJECT_PREFIX } from '../../../unity/write/syntax.ts';

/** A reference as it stands in a file, such as `{fileID: 0}`. */
export type Link = string;

export interface Placement {
  /** A transform's fileID. */
  parent?: string;
  position?: Vec3;
  /** Degrees, as Unity's inspector shows them. */
  angles?: Vec3;
  scale?: Vec3;
}

export interface ObjectOptions extends Placement {
  mesh?: Link;
  materials?: Link[];
  active?: boolean;
  tag?: string;
}

export interface ObjectIds {
  object: string;
  transform: string;
  filter: string;
  renderer: string;
}

/** A value that starts with a brace is a reference. */
export type Override = [targetId: string, property: string, value: string | number];

export interface InstanceOptions extends Placement {
  overrides?: Override[];
  /** Further lines of `m_Modification`. */
  more?: string;
}

const NOTHING: Link = '{fileID: 0}';
const SHAPE_IDS = { cube: 10202, cylinder: 10206, sphere: 10207, capsule: 10208, plane: 10209, quad: 10210 };

export const local = (fileId = '0'): Link => `{fileID: ${fileId}}`;
export const link = (guid: string, fileId: string | number): Link => `{fileID: ${fileId}, guid: ${guid}, type: 3}`;
export const shape = (name: keyof typeof SHAPE_IDS): Link => link('0000000000000000e000000000000000', SHAPE_IDS[name]);

const rotationOf = ([x, y, z]: Vec3 = [0, 0, 0]): number[] => [...quat.fromEuler([], x, y, z, 'yxz')];

/** Writes the parts of a scene or prefab that decide its picture. */
export class SceneWriter {
  readonly #documents: string[] = [];
  #lastId = 1000;

  /** Adds any object. `fields` are indented already. */
  add(classId: number, className: string, fields: string, fileId = String(++this.#lastId)): string {
    this.#documents.push(`--- !u!${classId} &${fileId}\n${className}:\n${OBJECT_PREFIX}\n${fields}\n`);
    return fileId;
  }

  object(name: string, options: ObjectOptions = {}): ObjectIds {
    const {
      parent,
      position = [0, 0, 0],
      scale = [1, 1, 1],
      mesh,
      materials = [],
      active = true,
      tag = 'Untagged',
    } = options;
    const object = this.add(
      1,
      'GameObject',
      `  m_Name: ${formatName(name)}\n  m_TagString: ${tag}\n  m_IsActive: ${Number(active)}`,
    );
    const owner = `  m_GameObject: ${local(object)}`;
    const [x, y, z, w] = rotationOf(options.angles);
    const transform = this.add(
      4,
      'Transform',
      `${owner}
  m_LocalRotation: {x: ${x}, y: ${y}, z: ${z}, w: ${w}}
  m_LocalPosition: ${formatVector(position)}
  m_LocalScale: ${formatVector(scale)}
  m_Father: ${local(parent)}`,
    );
    if (!mesh) return { object, transform, filter: '0', renderer: '0' };
    const filter = this.add(33, 'MeshFilter', `${owner}\n  m_Mesh: ${mesh}`);
    const renderer = this.add(
      23,
      'MeshRenderer',
      `${owner}\n  m_Enabled: 1\n  m_Materials:${formatList(materials, '  ')}`,
    );
    return { object, transform, filter, renderer };
  }

  /** An instance of the prefab or model `guid`, whose root transform has the fileID `root` there. */
  instance(guid: string, root: string, options: InstanceOptions = {}): string {
    const axes = (property: string, values: number[] = []): Override[] =>
      values.map((value, axis) => [root, `${property}.${'xyzw'[axis]}`, value]);
    const overrides = [
      ...axes('m_LocalPosition', options.position ?? [0, 0, 0]),
      ...axes('m_LocalRotation', rotationOf(options.angles)),
      ...axes('m_LocalScale', options.scale),
      ...(options.overrides ?? []),
    ].map(([target, property, value]) => {
      const isLink = String(value).startsWith('{');
      return `target: ${link(guid, target)}
      propertyPath: ${property}
      value: ${isLink ? '' : value}
      objectReference: ${isLink ? value : NOTHING}`;
    });
    const fields = `  m_Modification:
    m_TransformParent: ${local(options.parent)}
    m_Modifications:${formatList(overrides, '    ')}${options.more ? `\n    ${options.more}` : ''}
  m_SourcePrefab: ${link(guid, 100100000)}`;
    return this.add(1001, 'PrefabInstance', fields);
  }

  /** Gives a transform inside an instance a fileID here. */
  stripped(instance: string, guid: string, sourceId: string): string {
    const fileId = String(++this.#lastId);
    this.#documents.push(`--- !u!4 &${fileId} stripped
Transform:
  m_CorrespondingSourceObject: ${link(guid, sourceId)}
  m_PrefabInstance: ${local(instance)}
`);
    return fileId;
  }

  /** VRChat's scene descriptor, with itself as the spawn. */
  spawn(placement: Placement): void {
    const { object, transform } = this.object('VRCWorld', placement);
    const fields = `  m_GameObject: ${local(object)}
  m_Script: ${link('661092b4961be7145bfbe56e1e62337b', -17141911)}
  spawns:
  - ${local(transform)}
  spawnOrder: 0`;
    this.add(114, 'MonoBehaviour', fields);
  }

  toString(): string {
    return FILE_HEADER + this.#documents.join('');
  }
}
