import { mat4 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { loadXxhash } from '../../core/native.ts';
import type { Matrix, Model, ModelNode, Transform } from '../../data/model/model.ts';
import { identityMatrix, invertMatrix, matrixOf, multiplyMatrices, transformOf } from '../../data/model/nodes.ts';
import { CLASS } from './components.ts';
import { createObject, type GameObject, type Hierarchy, hierarchyOf, type Part, type Target } from './hierarchy.ts';
import type { ModelSettings } from './model-settings.ts';

/** A model file as Unity's importer presents it. */
export interface ImportedModel {
  path: string;
  model: Model;
  settings: ModelSettings;
  hierarchy: Hierarchy;
  /** What the importer bakes into vertices: the import scale, and perhaps a change of axes. */
  meshMatrix: Matrix;
  /** By fileID, the index of a node that draws that mesh, or that has a mesh without faces. */
  meshes: Map<string, number>;
  /** By fileID, an index into the model's materials. */
  materials: Map<string, number>;
}

const COMPONENTS: [classId: number, name: string, part: Part][] = [
  [4, 'Transform', 'transform'],
  [23, 'MeshRenderer', 'renderer'],
  [33, 'MeshFilter', 'filter'],
  [137, 'SkinnedMeshRenderer', 'renderer'],
];
/** Without it, the paths in a long chain of nodes would grow with the square of its length. */
const LONGEST_PATH = 8192;
const ROOT_NAME = '//RootNode';
const ROOT_PATH = '//RootNode/root';
/** Seen in projects that began with an early 2019 editor. It follows none of the spellings below. */
const EARLY_ROOT_TRANSFORM = '-4216859302048453862';
const LEGACY_ANIMATOR = '9500000';

/** The fileID that Unity 2019 and later give an imported object. */
export function hashedId(className: string, identifier: string, repeat = 0): string {
  return BigInt.asIntN(64, loadXxhash().xxh64(`Type:${className}->${identifier}${repeat}`)).toString();
}

/** Counts names: the result tells how often each has come before. */
function counter(): (name: string) => number {
  const counts = new Map<string, number>();
  return (name) => {
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return count;
  };
}

const numbered = (name: string, repeat: number): string => (repeat === 0 ? name : `${name} ${repeat}`);

/** Looks up a table's names among `names`. Twins are listed either as `name 1` or in turn under one name. */
function nameMatcher(names: [name: string, index: number][]): (name: string) => number | undefined {
  const repeats = counter();
  const indices = new Map(names.map(([name, index]) => [numbered(name, repeats(name)), index]));
  const asked = counter();
  return (name) => indices.get(numbered(name, asked(name)));
}

/** The node that becomes the root, as a lone top node does, or -1 where Unity adds a root above them. */
function collapsedNode({ nodes, format }: Model, settings: ModelSettings): number {
  const tops = nodes.flatMap(({ parent }, index) => (parent < 0 ? [index] : []));
  if (format !== 'fbx' || tops.length !== 1 || settings.flag('preserveHierarchy', false)) return -1;
  const { name } = nodes[tops[0]];
  const isUnique = nodes.filter((node) => node.name === name).length === 1;
  return isUnique && settings.namesBelowRoot.has(name) ? -1 : tops[0];
}

function importedTransform(node: ModelNode, model: Model, axes: Matrix | null, scale: number): Transform {
  const isTurned = node.parent < 0 && !mat4.exactEquals(model.root, identityMatrix());
  let local: Transform = node;
  if (axes) local = transformOf(multiplyMatrices(axes, matrixOf(node), invertMatrix(axes)));
  else if (isTurned) local = transformOf(multiplyMatrices(model.root, matrixOf(node)));
  const [x, y, z] = local.translation;
  return { translation: [x * scale, y * scale, z * scale], rotation: local.rotation, scale: local.scale };
}

/** Each object's path, with twins numbered among their siblings or else in the whole model. */
function pathsOf(objects: GameObject[], rootPath: string, amongSiblings: boolean): string[] {
  const repeats = counter();
  const paths: string[] = [];
  for (const { name, parent } of objects) {
    const unique = numbered(name, repeats(amongSiblings ? `${parent}/${name}` : name));
    paths.push(parent < 0 ? rootPath : `${paths[parent]}/${unique}`.slice(0, LONGEST_PATH));
  }
  return paths;
}

/** Editors differ in how they spell a path, so every spelling that has been seen is known, the usual one first. */
function hashedTargets(objects: GameObject[], topName: string | null): Map<string, Target> {
  const byPath = new Map<string, number>();
  for (const rootPath of [ROOT_PATH, ROOT_NAME, ...(topName === null ? [] : [`${ROOT_PATH}/${topName}`])]) {
    for (const amongSiblings of [true, false]) {
      for (const [object, path] of pathsOf(objects, rootPath, amongSiblings).entries())
        cached(byPath, path, () => object);
    }
  }
  const targets = new Map<string, Target>([[EARLY_ROOT_TRANSFORM, { object: 0, part: 'transform' }]]);
  for (const [path, object] of byPath) {
    targets.set(hashedId('GameObject', path), { object, part: 'object' });
    for (const [, name, part] of COMPONENTS) targets.set(hashedId(name, `${path}/${name}`), { object, part });
  }
  return targets;
}

function addTableIds(imported: ImportedModel, targets: Map<string, Target>): void {
  const { model, hierarchy, settings } = imported;
  const objectNames = hierarchy.objects.map(({ name }, index): [string, number] => [index ? name : ROOT_NAME, index]);
  const drawn = [...model.nodes.entries()].filter(([, node]) => node.mesh !== undefined);
  const byNode = nameMatcher(drawn.map(([index, node]) => [node.name, index]));
  const byAnyNode = nameMatcher(model.nodes.map(({ name }, index) => [name, index]));
  const byGeometry = nameMatcher(drawn.map(([index, node]) => [model.meshes[node.mesh ?? 0].name, index]));
  // A mesh often has the name of a bone, which has no renderer.
  const rendererNames = objectNames.filter(([, index]) => hierarchy.objects[index].renderer);
  const byMaterial = nameMatcher(model.materials.map(({ name }, index) => [name, index]));
  const byObject = new Map<number, (name: string) => number | undefined>();
  const parts = new Map<number, Part>([
    [CLASS.gameObject, 'object'],
    ...COMPONENTS.map(([id, , part]) => [id, part] as const),
  ]);
  for (const { classId, fileId, name } of settings.idTable) {
    const part = parts.get(classId);
    if (part) {
      const isDrawing = part === 'renderer' || part === 'filter';
      const among = cached(byObject, classId, () => nameMatcher(isDrawing ? rendererNames : objectNames));
      const object = among(name) ?? among(name.replace(/ \d+$/, ''));
      if (object !== undefined) targets.set(fileId, { object, part });
    } else if (classId === CLASS.mesh) {
      // Old editors cut meshes at 65,535 vertices. The first part then stands for the whole.
      const node = byNode(name.replace(/_MeshPart0$/, '')) ?? byGeometry(name) ?? byAnyNode(name);
      if (node !== undefined) imported.meshes.set(fileId, node);
    } else if (classId === CLASS.material) {
      const material = byMaterial(name);
      if (material !== undefined) imported.materials.set(fileId, material);
    }
  }
}

/** Unity makes a LODGroup of nodes named `..._LOD0`, `..._LOD1` and so on. */
function markLowerDetail(objects: GameObject[]): void {
  if (!objects.some(({ name }) => /_LOD0$/i.test(name))) return;
  for (const object of objects) {
    object.lowerDetail = /_LOD0*[1-9]\d*$/i.test(object.name) || !!objects[object.parent]?.lowerDetail;
  }
}

export function importModel(path: string, name: string, model: Model, settings: ModelSettings): ImportedModel {
  const scale = settings.scale(model.metresPerUnit);
  // Baking mirrors Z in place of X, which differs by half a turn.
  const axes = settings.flag('bakeAxisConversion', false)
    ? multiplyMatrices(mat4.fromScaling([], [-1, 1, -1]), model.root)
    : null;
  const collapsed = collapsedNode(model, settings);
  const offset = collapsed < 0 ? 1 : 0;
  const materialRepeats = counter();
  const materialIds = model.materials.map((own) => hashedId('Material', own.name, materialRepeats(own.name)));
  const meshes = new Map<string, number>();
  const meshRepeats = counter();
  const objects = model.nodes.map((node, index): GameObject => {
    const object = { ...createObject(node.name), ...importedTransform(node, model, axes, scale) };
    object.parent = node.parent + offset;
    if (node.mesh === undefined) return object;
    const repeat = meshRepeats(node.name);
    const fileId = hashedId('Mesh', node.name, repeat);
    meshes.set(fileId, index);
    cached(meshes, hashedId('Mesh', numbered(node.name, repeat)), () => index);
    const bones = node.skin?.joints.map((joint) => (joint < 0 ? joint : joint + offset)) ?? [];
    return {
      ...object,
      mesh: { guid: '', fileId, from: path },
      renderer: node.skin || model.meshes[node.mesh].blendShapes.length > 0 ? 'skinned' : 'static',
      enabled: !(node.hidden && settings.flag('importVisibility', false)),
      materials: node.materials.map((slot) => (slot < 0 ? null : { guid: '', fileId: materialIds[slot], from: path })),
      bones,
      rootBone: bones.reduce((top, bone) => (top < 0 || (bone >= 0 && bone < top) ? bone : top), -1),
    };
  });
  for (const [index, node] of model.nodes.entries()) cached(meshes, hashedId('Mesh', node.name), () => index);
  if (collapsed < 0) objects.unshift(createObject(name));
  markLowerDetail(objects);
  const targets = hashedTargets(objects, collapsed < 0 ? null : model.nodes[collapsed].name);
  if (settings.hasAnimator && objects.length > 0) {
    objects[0].components = [{ type: 'animator', values: new Map() }];
    const fileIds = [ROOT_PATH, ROOT_NAME].map((root) => hashedId('Animator', `${root}/Animator`));
    for (const fileId of [...fileIds, LEGACY_ANIMATOR]) targets.set(fileId, { object: 0, part: 'component', slot: 0 });
  }
  const imported: ImportedModel = {
    path,
    model,
    settings,
    hierarchy: { ...hierarchyOf(objects, targets), opaque: !['fbx', 'obj'].includes(model.format) },
    meshMatrix: multiplyMatrices(mat4.fromScaling([], [scale, scale, scale]), axes ?? identityMatrix()),
    meshes,
    materials: new Map(materialIds.map((fileId, index) => [fileId, index])),
  };
  addTableIds(imported, targets);
  return imported;
}
