import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Transform } from '../../data/model/model.ts';
import { ByteReader } from '../byte-reader.ts';
import { ByteWriter } from '../byte-writer.ts';
import type { UnityMesh } from './mesh.ts';
import { isUnityModel } from './signatures.ts';
import { decodeUnityMesh, writeUnityMesh } from './unm.ts';

/** A UnityModel file, in Unity's space. */
export interface UnityModel {
  /** The root comes first, and parents come before their children. */
  nodes: UnityNode[];
  renderers: UnityRenderer[];
}

export interface UnityNode extends Transform {
  name: string;
  /** An index into `nodes`, or -1 for the root. */
  parent: number;
}

/** A SkinnedMeshRenderer. It has no bones if its mesh is static. */
export interface UnityRenderer {
  node: number;
  bones: number[];
  materials: UnityMaterial[];
  /** Bones a vertex: 1, 2 or 4, or 0 for the project's setting. */
  quality: number;
  centre: Vec3;
  size: Vec3;
  mesh: UnityMesh;
}

export interface UnityMaterial {
  shader: string;
  /** `_Color`, as sRGB bytes and alpha. */
  color?: number[];
}

const RECORD = { hierarchy: -2, placeholder: -1, material: 2, renderer: 4 } as const;
const NO_OWNER = -1;

const damaged = (cause: string): AssetError =>
  new AssetError('bad-unitymodel', `The UnityModel file is damaged: ${cause}. Export it again.`);

/** As .NET writes a string: its length in groups of 7 bits, then UTF-8. */
function writeString(writer: ByteWriter, text: string): ByteWriter {
  let length = Buffer.byteLength(text);
  for (; length > 127; length >>>= 7) writer.uint8((length & 127) | 128);
  return writer.uint8(length).text(text);
}

function readString(reader: ByteReader): string {
  let length = 0;
  for (let shift = 0, more = true; more; shift += 7) {
    if (shift > 14) throw damaged('a name is over 2 MB long');
    const byte = reader.uint8();
    length |= (byte & 127) << shift;
    more = byte > 127;
  }
  return reader.take(length).toString();
}

function writeRecord(writer: ByteWriter, type: number, owner: number, payload: ByteWriter): void {
  writer.int32(type).int64(payload.length).int32(owner).append(payload);
}

function readRecord(reader: ByteReader): { type: number; owner: number; payload: ByteReader } {
  const type = reader.int32();
  const length = reader.int64();
  return { type, owner: reader.int32(), payload: reader.section(length) };
}

/** Writes the tree depth first, and returns each node's id: its place in that order. */
function writeHierarchy(file: ByteWriter, nodes: UnityNode[]): number[] {
  const children = nodes.map((): number[] => []);
  for (let index = nodes.length - 1; index > 0; index--) children[nodes[index].parent].push(index);
  const tree = new ByteWriter();
  const ids = nodes.map(() => 0);
  const pending: number[] = [];
  for (let index: number | undefined = 0, id = 0; index !== undefined; index = pending.pop(), id++) {
    const { name, translation, rotation, scale } = nodes[index];
    ids[index] = id;
    writeString(tree.int32(id), name)
      .float32(...translation, ...rotation, ...scale)
      .int32(children[index].length);
    for (const child of children[index]) pending.push(child);
  }
  file.int32(RECORD.hierarchy).int64(tree.length).append(tree);
  return ids;
}

function writeRenderer({ bones, materials, quality, centre, size, mesh }: UnityRenderer, ids: number[]): ByteWriter {
  const writer = new ByteWriter().int32(bones.length).array(Int32Array.from(bones, (bone) => ids[bone]));
  writer.int32(materials.length);
  for (const { shader, color } of materials) {
    const material = writeString(new ByteWriter(), shader).int32(color ? 1 : 0, 0, 0, 0);
    if (color) writeString(material, '_Color').uint8(...color);
    writeRecord(writer, RECORD.material, NO_OWNER, material);
  }
  writer.int32(quality).float32(...centre, ...size);
  // The original reader would skip colours twice, overrun the record and throw.
  return writer.append(writeUnityMesh({ ...mesh, colors: new Uint8Array() }));
}

export function encodeUnityModel({ nodes, renderers }: UnityModel): Uint8Array {
  const file = new ByteWriter().text('UNMO').uint8(1);
  const ids = writeHierarchy(file, nodes);
  // The format counts no records, so a file cut between two would look whole. The count goes in the
  // owner of an empty record, which the original reader passes over in silence when it is negative.
  if (renderers.length > 1) writeRecord(file, RECORD.placeholder, -renderers.length, new ByteWriter());
  for (const renderer of renderers) {
    writeRecord(file, RECORD.renderer, ids[renderer.node], writeRenderer(renderer, ids));
  }
  return file.finish();
}

const readVector = (reader: ByteReader): Vec3 => [reader.float32(), reader.float32(), reader.float32()];

function readHierarchy(reader: ByteReader): { nodes: UnityNode[]; indexOf(id: number): number } {
  const nodes: UnityNode[] = [];
  const indices = new Map<number, number>();
  const open = [{ parent: -1, childrenLeft: 1 }];
  while (open.length > 0) {
    const level = open[open.length - 1];
    if (level.childrenLeft-- <= 0) {
      open.pop();
      continue;
    }
    indices.set(reader.int32(), nodes.length);
    const node: UnityNode = {
      name: readString(reader),
      parent: level.parent,
      translation: readVector(reader),
      rotation: [...readVector(reader), reader.float32()],
      scale: readVector(reader),
    };
    if (![...node.translation, ...node.rotation, ...node.scale].every(Number.isFinite)) {
      throw damaged('a transform is not a number');
    }
    open.push({ parent: nodes.push(node) - 1, childrenLeft: reader.int32() });
  }
  const indexOf = (id: number): number => {
    const index = indices.get(id);
    if (index === undefined) throw damaged(`a mesh refers to node ${id}, which is not there`);
    return index;
  };
  return { nodes, indexOf };
}

function readMaterial({ type, payload }: ReturnType<typeof readRecord>): UnityMaterial {
  if (type !== RECORD.material) return { shader: '' };
  const material: UnityMaterial = { shader: readString(payload) };
  const colorCount = payload.int32();
  payload.skip(12);
  for (let index = 0; index < colorCount; index++) {
    const property = readString(payload);
    const color = [...payload.take(4)];
    if (property === '_Color') material.color = color;
  }
  return material;
}

function readRenderer(reader: ByteReader, node: number, indexOf: (id: number) => number): UnityRenderer {
  const bones = Array.from(new Int32Array(reader.copy(reader.int32() * 4)), indexOf);
  const materials: UnityMaterial[] = [];
  for (let left = reader.int32(); left > 0; left--) materials.push(readMaterial(readRecord(reader)));
  return {
    node,
    bones,
    materials,
    quality: reader.int32(),
    centre: readVector(reader),
    size: readVector(reader),
    mesh: decodeUnityMesh(reader.take(reader.remaining)),
  };
}

/** Skips records other than skinned meshes, as the original reader does. */
export function decodeUnityModel(bytes: Uint8Array): UnityModel {
  const reader = new ByteReader(bytes, 'The UnityModel file');
  if (!isUnityModel(reader.take(4))) {
    throw new AssetError('not-unitymodel', 'The data does not start with "UNMO". Check that it is a UnityModel file.');
  }
  const version = reader.uint8();
  if (version !== 1) {
    throw new AssetError('unsupported-version', `UnityModel version ${version} is unknown. Export version 1.`);
  }
  if (reader.int32() !== RECORD.hierarchy) throw damaged('it does not start with its transform tree');
  const { nodes, indexOf } = readHierarchy(reader.section(reader.int64()));
  const renderers: UnityRenderer[] = [];
  let promised = 0;
  while (reader.remaining > 0) {
    const { type, owner, payload } = readRecord(reader);
    if (type === RECORD.renderer) renderers.push(readRenderer(payload, indexOf(owner), indexOf));
    else if (type === RECORD.placeholder && owner < NO_OWNER) promised = -owner;
  }
  if (renderers.length < promised) throw damaged(`it ends after ${renderers.length} of its ${promised} meshes`);
  if (renderers.length === 0) {
    throw new AssetError(
      'no-mesh',
      'The UnityModel file holds no mesh: it is cut short, or its objects had no SkinnedMeshRenderer. Export it again.',
    );
  }
  return { nodes, renderers };
}
