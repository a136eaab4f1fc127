import { cached } from '../../core/cached.ts';
import { revealIfAllClear } from '../../data/model/invisible.ts';
import { checkTriangleCount } from '../../data/model/limits.ts';
import type { Material, Model } from '../../data/model/model.ts';
import { createNode, identityMatrix } from '../../data/model/nodes.ts';
import { listGroups, readGroup } from './groups.ts';
import { readObjLines } from './lines.ts';
import { decodeMtl } from './mtl.ts';

/** The file that an `mtllib` line names, or null if it is not there. */
type ReadLibrary = (name: string) => Uint8Array | null;
type Warn = (code: string, message: string) => void;

function readLibraries(statements: Set<string>, read: ReadLibrary, warn?: Warn): Map<string, Material> {
  const materials = new Map<string, Material>();
  for (const statement of statements) {
    // The line holds one name that may have spaces, or several names.
    for (const name of statement.split(/(?<=\.mtl"?)\s+/i).map((quoted) => quoted.replaceAll('"', ''))) {
      const bytes = read(name);
      if (!bytes) warn?.('missing-material', `The material library "${name}" was not found. Put it beside the model.`);
      for (const material of bytes ? decodeMtl(bytes, name) : []) cached(materials, material.name, () => material);
    }
  }
  return materials;
}

/** Reads a Wavefront OBJ as metres with Y up, since the format states neither. */
export function decodeObj(bytes: Uint8Array, readLibrary?: ReadLibrary, warn?: Warn): Model {
  const lines = readObjLines(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  checkTriangleCount(lines.cornerPoints.length - lines.polygonCount * 2);
  const { runs, libraries } = listGroups(lines);
  const defined = readLibrary && readLibraries(libraries, readLibrary, warn);

  const model: Model = {
    format: 'obj',
    nodes: [],
    meshes: [],
    materials: [],
    root: identityMatrix(),
    metresPerUnit: 1,
  };
  const indices = new Map<string, number>();
  // An undefined material keeps its name, by which a Unity project may remap it.
  const indexOf = (name: string): number =>
    cached(indices, name, () => model.materials.push(defined?.get(name) ?? blankMaterial(name)) - 1);
  for (const [name, groupRuns] of runs) {
    const group = readGroup(lines, name, groupRuns);
    if (group.mesh.indices.length === 0) continue;
    const materials = group.materials.map((material) => (material === undefined ? -1 : indexOf(material)));
    model.nodes.push(createNode({ name, mesh: model.meshes.push(group.mesh) - 1, materials }));
  }
  revealIfAllClear(model.materials);
  return model;
}

function blankMaterial(name: string): Material {
  return { name, color: [0.6, 0.6, 0.6, 1], alphaMode: 'unstated' };
}
