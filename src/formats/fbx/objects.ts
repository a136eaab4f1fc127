import type { Vec3 } from '../../core/geometry.ts';
import { damagedFbx, type FbxElement, type FbxFile, type FbxValue, type Values } from './element.ts';

/** The sorts of object that shape a still model. */
const WANTED = new Set(['Model', 'Geometry', 'Material', 'Texture', 'LayeredTexture', 'Video', 'Deformer']);

const NO_VALUES: Values = [undefined, undefined, undefined];

function finiteOr(value: FbxValue | undefined, fallback: number): number {
  return typeof value === 'number' && Number.isFinite(value) ? value : fallback;
}

/** An element's named settings, over the defaults that the file's template gives. */
export class Properties {
  /** An entry gives way to its values once they are decoded. */
  private readonly entries = new Map<FbxValue | undefined, FbxElement | Values>();
  /** An entry's name is followed by type names and flags: three of them, or two in version 6100. */
  private readonly firstValue: number;

  constructor(
    element: FbxElement | undefined,
    private readonly defaults?: Properties,
  ) {
    const list = element?.child('Properties70') ?? element?.child('Properties60');
    this.firstValue = list?.name === 'Properties70' ? 4 : 3;
    for (const entry of list?.children() ?? []) this.entries.set(entry.value(0), entry);
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  names(): string[] {
    return [...this.entries.keys()].map(String);
  }

  /** Puts an animation's values in place of the saved ones. */
  set(name: string, values: number[]): void {
    this.entries.set(name, values);
  }

  /** An entry's first three values, which is all that any of those we use has. */
  private values(name: string): Values {
    const entry = this.entries.get(name);
    if (!entry) return this.defaults ? this.defaults.values(name) : NO_VALUES;
    if (Array.isArray(entry)) return entry;
    const values = entry.values(this.firstValue);
    this.entries.set(name, values);
    return values;
  }

  number(name: string, fallback: number): number {
    return finiteOr(this.values(name)[0], fallback);
  }

  vector(name: string, fallback = 0): Vec3 {
    const values = this.values(name);
    return [finiteOr(values[0], fallback), finiteOr(values[1], fallback), finiteOr(values[2], fallback)];
  }

  text(name: string): string {
    return String(this.values(name)[0] ?? '');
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
  #subtype: string | undefined;
  #properties: Properties | undefined;

  constructor(
    readonly element: FbxElement,
    /** Where its name is among the element's values. */
    private readonly nameAt: number,
    private readonly template?: Properties,
  ) {}

  /** Such as `Mesh`, `LimbNode` or `Skin`. */
  get subtype(): string {
    this.#subtype ??= String(this.element.value(this.nameAt + 1) ?? '');
    return this.#subtype;
  }

  /** Binary files write `name\0\1Class`, and ASCII files `Class::name`. */
  get name(): string {
    const fullName = String(this.element.value(this.nameAt) ?? '');
    const separator = fullName.indexOf('\0\x01');
    return separator >= 0 ? fullName.slice(0, separator) : fullName.replace(/^\w+::/, '');
  }

  get properties(): Properties {
    this.#properties ??= new Properties(this.element, this.template);
    return this.#properties;
  }

  /** The attached objects of one sort, in the order of their connections. */
  attached(type: string, subtype?: string): FbxObject[] {
    const objects: FbxObject[] = [];
    for (const { object, property } of this.links) {
      if (property === '' && object.element.name === type && (!subtype || object.subtype === subtype))
        objects.push(object);
    }
    return objects;
  }
}

export interface FbxScene {
  /** What the top-level nodes are attached to. */
  root: FbxObject;
  objects: FbxObject[];
  settings: Properties;
}

/** `more` names further sorts of object to keep, such as an animation's. */
export function readScene({ version, root: file }: FbxFile, more: string[] = []): FbxScene {
  const list = file.child('Objects');
  const connections = file.child('Connections');
  if (!list || !connections) throw damagedFbx(`it has no ${list ? 'Connections' : 'Objects'} section`);

  const templates = new Map<string, Properties>();
  for (const definition of file.child('Definitions')?.children('ObjectType') ?? []) {
    const type = String(definition.value(0));
    if (WANTED.has(type)) templates.set(type, new Properties(definition.child('PropertyTemplate')));
  }

  // Version 6100 has no ids: connections give the full names, which are matched byte for byte.
  const nameAt = version < 7000 ? 0 : 1;
  const root = new FbxObject(file, nameAt);
  const byId = new Map<FbxValue | undefined, FbxObject>();
  const objects: FbxObject[] = [];
  for (const element of list.children()) {
    if (!WANTED.has(element.name) && !more.includes(element.name)) continue;
    const object = new FbxObject(element, nameAt, templates.get(element.name));
    objects.push(object);
  }
  // Of two with one id, the first counts.
  for (const object of objects.toReversed()) byId.set(object.element.value(0, 'latin1'), object);
  for (const id of [0, 'Model::Scene', 'Scene\0\x01Model']) if (!byId.has(id)) byId.set(id, root);

  for (const connection of connections.children()) {
    const ids = connection.values(1, 'latin1');
    const object = byId.get(ids[0]);
    const owner = object && byId.get(ids[1]);
    if (object && owner) owner.links.push({ object, property: ids[2] ? String(connection.value(3)) : '' });
  }
  return { root, objects, settings: new Properties(file.child('GlobalSettings') ?? list.child('GlobalSettings')) };
}
