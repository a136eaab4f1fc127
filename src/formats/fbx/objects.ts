import type { Vector3 } from '../../model/model.ts';
import { damagedFbx, type FbxElement, type FbxFile, type FbxValue } from './element.ts';

/** The sorts of object that shape a still model. Animation, poses, cameras and lights are never read. */
const WANTED = new Set(['Model', 'Geometry', 'Material', 'Texture', 'LayeredTexture', 'Video', 'Deformer']);

/** An element's named settings, over the defaults that the file's template gives. */
export class Properties {
  readonly #values = new Map<FbxValue, FbxValue[]>();

  constructor(
    element: FbxElement | undefined,
    private readonly defaults?: Properties,
  ) {
    const list = element?.child('Properties70') ?? element?.child('Properties60');
    // The name is followed by type names and flags: three of them, or two in version 6100.
    const firstValue = list?.name === 'Properties70' ? 4 : 3;
    for (const property of list?.children ?? []) {
      const values = property.values();
      this.#values.set(values[0], values.slice(firstValue));
    }
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  private get(name: string): FbxValue[] | undefined {
    return this.#values.get(name) ?? this.defaults?.get(name);
  }

  number(name: string, fallback: number, position = 0): number {
    const value = Number(this.get(name)?.[position]);
    return Number.isFinite(value) ? value : fallback;
  }

  vector(name: string, fallback = 0): Vector3 {
    if (!this.get(name)) return [fallback, fallback, fallback];
    return [this.number(name, fallback), this.number(name, fallback, 1), this.number(name, fallback, 2)];
  }

  names(): string[] {
    return [...this.#values.keys()].map(String);
  }

  text(name: string): string {
    return String(this.get(name)?.[0] ?? '');
  }
}

export interface Link {
  object: FbxObject;
  /** The owner's property that it feeds, such as `DiffuseColor`; empty for the owner as a whole. */
  property: string;
}

/** An entry of `Objects`, with the objects that `Connections` attach to it. */
export class FbxObject {
  readonly links: Link[] = [];
  #properties: Properties | undefined;

  constructor(
    readonly element: FbxElement,
    readonly name: string,
    /** Such as `Mesh`, `LimbNode` or `Cluster`. */
    readonly subtype: string,
    private readonly template?: Properties,
  ) {}

  get properties(): Properties {
    this.#properties ??= new Properties(this.element, this.template);
    return this.#properties;
  }

  /** The attached objects of one sort, in the order of their connections. */
  attached(type: string, subtype?: string): FbxObject[] {
    const objects = this.links.filter((link) => link.property === '').map((link) => link.object);
    return objects.filter((object) => object.element.name === type && (!subtype || object.subtype === subtype));
  }
}

export interface FbxScene {
  /** What the top-level nodes are attached to. */
  root: FbxObject;
  objects: FbxObject[];
  settings: Properties;
}

/** Binary files write `name\0\1Class`, and ASCII files `Class::name`. */
function plainName(fullName: string): string {
  const separator = fullName.indexOf('\0\x01');
  if (separator >= 0) return fullName.slice(0, separator);
  return fullName.replace(/^\w+::/, '');
}

export function readScene({ version, root: file }: FbxFile): FbxScene {
  const list = file.child('Objects');
  const connections = file.child('Connections');
  if (!list || !connections) throw damagedFbx(`it has no ${list ? 'Connections' : 'Objects'} section`);

  const templates = new Map<FbxValue, Properties>();
  for (const definition of file.child('Definitions')?.all('ObjectType') ?? []) {
    const type = definition.values()[0];
    if (WANTED.has(String(type))) templates.set(type, new Properties(definition.child('PropertyTemplate')));
  }

  // Version 6100 has no ids: connections give the full names, which are matched byte for byte.
  const nameAt = version < 7000 ? 0 : 1;
  const root = new FbxObject(file, '', '');
  const byId = new Map<FbxValue, FbxObject>();
  const objects: FbxObject[] = [];
  for (const element of list.children) {
    if (!WANTED.has(element.name)) continue;
    const values = element.values();
    const name = plainName(String(values[nameAt] ?? ''));
    const object = new FbxObject(element, name, String(values[nameAt + 1] ?? ''), templates.get(element.name));
    objects.push(object);
    const [id] = version < 7000 ? element.values('latin1') : values;
    if (!byId.has(id)) byId.set(id, object);
  }
  for (const id of [0, 'Model::Scene', 'Scene\0\x01Model']) if (!byId.has(id)) byId.set(id, root);

  for (const connection of connections.children) {
    const [kind, objectId, ownerId, property = ''] = connection.values('latin1');
    const object = kind === 'OO' || kind === 'OP' ? byId.get(objectId) : undefined;
    if (object) byId.get(ownerId)?.links.push({ object, property: String(property) });
  }
  return { root, objects, settings: new Properties(file.child('GlobalSettings') ?? list.child('GlobalSettings')) };
}
