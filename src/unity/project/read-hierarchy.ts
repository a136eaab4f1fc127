import { parseDocument, parseFieldsFrom, type UnityDocument } from '../../formats/unity-yaml/documents.ts';
import { flagOf, referenceOf, textOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import { componentTypeOf } from './avatar-components.ts';
import { addComponent, readFields } from './component.ts';
import { CLASS, partOf, readComponent, readLodGroup } from './components.ts';
import { copyObject, createObject, type GameObject, type Hierarchy, type Target } from './hierarchy.ts';
import type { OverrideScope } from './overrides.ts';
import { applyModification, type Instance, instanceName, missingPrefab, targetIn } from './prefab-instance.ts';
import { type AssetLink, linkOf } from './project.ts';

/** What reading one file needs from the project around it. */
export interface Sources {
  /** The prefab or model that an instance is made from; null where it is missing. */
  hierarchyOf(link: AssetLink, user: () => string): Promise<Hierarchy | null>;
  /** Called before objects are made, so that prefabs which multiply each other are stopped in time. */
  countObjects(count: number): void;
  noteTerrain(): void;
  /** Whether the components that rank an avatar are read. */
  keepsComponents: boolean;
}

/** A list of this many bones or materials takes as much memory as an object. */
const ELEMENTS_PER_OBJECT = 32;
/** So does a table of this many fileIDs. */
const FILE_IDS_PER_OBJECT = 8;

// Editors before 2018.3 use the second name of each pair.
const instanceIdOf = (fields: UnityMap): string =>
  referenceOf(fields.m_PrefabInstance ?? fields.m_PrefabInternal)?.fileId ?? '';
const sourceIdOf = (fields: UnityMap): string =>
  referenceOf(fields.m_CorrespondingSourceObject ?? fields.m_PrefabParentObject)?.fileId ?? '';

/** The fileID that an object of an instance's source has in the containing prefab. */
export const nestedId = (sourceId: string, instanceId: string): string =>
  BigInt.asUintN(63, BigInt(sourceId) ^ BigInt(instanceId)).toString();

class HierarchyReader {
  readonly #objects: GameObject[] = [];
  /** The fileIDs that the file itself declares. */
  readonly #declared = new Map<string, Target>();
  readonly #instances = new Map<string, Instance>();
  readonly #scope: OverrideScope;
  #all: Map<string, Target> | undefined;

  constructor(
    private readonly path: string,
    private readonly documents: UnityDocument[],
    private readonly sources: Sources,
  ) {
    this.#scope = {
      path,
      objectOf: (field) => this.#targetOf(field)?.object ?? -1,
      targetOf: (field) => this.#targetOf(field),
      owned: new WeakSet(),
      countElements: (count) => sources.countObjects(Math.max(count, 0) / ELEMENTS_PER_OBJECT),
    };
  }

  async read(): Promise<Hierarchy> {
    const own = this.documents.filter(({ stripped }) => !stripped);
    const ofClass = (classId: number): UnityDocument[] => own.filter((document) => document.classId === classId);
    const spelledOut = this.#addObjects(ofClass(CLASS.gameObject));
    for (const document of ofClass(CLASS.prefabInstance)) {
      if (!spelledOut.has(document.fileId)) await this.#addInstance(document);
    }
    for (const document of this.documents) if (document.stripped) this.#declareStripped(document);
    const components = own.flatMap((document) => this.#declareComponent(document));
    // Overrides come first: a component may have been added in place of one that they remove.
    for (const instance of this.#instances.values()) applyModification(instance, this.#objects, this.#scope);
    for (const { target, classId, fields } of components) {
      const object = this.#objects[target.object];
      const component = object.components[target.slot ?? -1];
      if (component) readFields(component, fields, target.object, this.#scope);
      else readComponent(object, classId, fields, this.#scope);
    }
    for (const document of ofClass(CLASS.lodGroup)) readLodGroup(this.#objects, parseDocument(document), this.#scope);
    if (ofClass(CLASS.terrain).length > 0) this.sources.noteTerrain();
    return {
      objects: this.#objects,
      root: this.#objects.findIndex(({ parent }) => parent < 0),
      find: (fileId) => this.#find(fileId),
      targets: () => this.#targets(),
      opaque: [...this.#instances.values()].some(
        ({ source, offset }) => source.opaque && this.#objects[offset + source.root].parent < 0,
      ),
    };
  }

  /** Returns the instances whose objects stand in the file in full, as the oldest editors wrote them. */
  #addObjects(documents: UnityDocument[]): Set<string> {
    this.sources.countObjects(documents.length);
    const spelledOut = new Set<string>();
    for (const document of documents) {
      const fields = parseDocument(document);
      const object = createObject(textOf(fields.m_Name));
      object.active = flagOf(fields.m_IsActive, true);
      object.editorOnly = fields.m_TagString === 'EditorOnly';
      this.#declared.set(document.fileId, { object: this.#objects.push(object) - 1, part: 'object' });
      spelledOut.add(instanceIdOf(fields));
    }
    return spelledOut;
  }

  async #addInstance(document: UnityDocument): Promise<void> {
    const fields = parseFieldsFrom(document, 'm_SourcePrefab');
    if (flagOf(fields.m_IsPrefabParent ?? fields.m_IsPrefabAsset, false)) return;
    const link = linkOf(fields.m_SourcePrefab ?? fields.m_ParentPrefab, this.path);
    const found = link && (await this.sources.hierarchyOf(link, () => instanceName(document)));
    const source = found && found.root >= 0 ? found : missingPrefab(link);
    const offset = this.#objects.length;
    this.sources.countObjects(
      source.objects.reduce((sum, { bones }) => sum + 1 + bones.length / ELEMENTS_PER_OBJECT, 0),
    );
    for (const object of source.objects) this.#objects.push(copyObject(object, offset));
    this.#instances.set(document.fileId, { document, source, offset });
  }

  #declareStripped(document: UnityDocument): void {
    if (!this.sources.keepsComponents && document.classId !== CLASS.gameObject && !partOf(document)) return;
    const fields = parseDocument(document);
    const instance = this.#instances.get(instanceIdOf(fields));
    if (!instance) return;
    const target = targetIn(instance, sourceIdOf(fields));
    const root = instance.offset + instance.source.root;
    // Children of an object that is gone stay with its instance.
    if (target || partOf(document) === 'transform') {
      this.#declared.set(document.fileId, target ?? { object: root, part: 'transform' });
    } else if (instance.source.opaque && document.classId === CLASS.gameObject) {
      this.#declared.set(document.fileId, { object: root, part: 'object' });
    }
  }

  #declareComponent(document: UnityDocument): { target: Target; classId: number; fields: UnityMap }[] {
    const part = partOf(document);
    const type = part || !this.sources.keepsComponents ? undefined : componentTypeOf(document);
    if (!part && !type) return [];
    const fields = parseDocument(document);
    const object = this.#scope.objectOf(fields.m_GameObject);
    if (object < 0) return [];
    const slot = type && addComponent(this.#objects[object], type, this.#scope);
    const target: Target = { object, part: part ?? 'component', slot };
    this.#declared.set(document.fileId, target);
    return [{ target, classId: document.classId, fields }];
  }

  #targetOf(field: UnityMap[string]): Target | undefined {
    const reference = referenceOf(field);
    return reference?.guid === '' ? this.#declared.get(reference.fileId) : undefined;
  }

  #find(fileId: string): Target | undefined {
    return this.#declared.get(fileId) ?? this.#targets().get(fileId);
  }

  /** Only a prefab that is itself instanced needs these, so a scene never pays for them. */
  #targets(): Map<string, Target> {
    if (this.#all) return this.#all;
    const all = new Map<string, Target>();
    for (const [fileId, { source, offset }] of this.#instances) {
      this.sources.countObjects(source.targets().size / FILE_IDS_PER_OBJECT);
      for (const [sourceId, target] of source.targets()) {
        all.set(nestedId(sourceId, fileId), { ...target, object: target.object + offset });
      }
    }
    for (const [fileId, target] of this.#declared) all.set(fileId, target);
    this.#all = all;
    return all;
  }
}

/** A scene's or prefab's objects, with its prefab instances expanded and their overrides applied. */
export function readHierarchy(path: string, documents: UnityDocument[], sources: Sources): Promise<Hierarchy> {
  return new HierarchyReader(path, documents, sources).read();
}
