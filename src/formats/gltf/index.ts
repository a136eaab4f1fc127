import type { Model } from '../../data/model/model.ts';
import { identityMatrix, updateWorldMatrices } from '../../data/model/nodes.ts';
import { openBufferViews, type ReadSibling } from './buffers.ts';
import { openDocument, readingJson } from './document.ts';
import { DRACO_EXTENSION, loadDraco } from './draco.ts';
import { checkRequiredExtensions } from './extensions.ts';
import { readMaterials } from './materials.ts';
import { readMesh } from './meshes.ts';
import { readNodes } from './nodes.ts';
import { readVrm } from './vrm.ts';
import { readWires } from './wires.ts';

/**
 * Reads a `.gltf`, a GLB or a VRM. It goes straight from the JSON to the model, since a general glTF
 * library would first unpack every animation, morph target and image, which are most of an avatar.
 * `npm run bench -- avatars` compares the two.
 */
export async function decodeGltf(data: Uint8Array, readSibling: ReadSibling = () => null): Promise<Model> {
  const document = openDocument(Buffer.from(data.buffer, data.byteOffset, data.length));
  const { json, format } = document;
  readingJson(() => checkRequiredExtensions(json));
  const extensions = [json.extensionsUsed, json.extensionsRequired].flat();
  const draco = extensions.includes(DRACO_EXTENSION) ? await loadDraco() : undefined;
  const views = await openBufferViews(document, readSibling);

  return readingJson(() => {
    const { nodes, nodeIndices } = readNodes(views);
    const model: Model = {
      format,
      nodes,
      meshes: (json.meshes ?? []).map((mesh, index) => readMesh(views, draco, mesh, index)),
      materials: readMaterials(views),
      wires: readWires(views, draco, nodes),
      root: identityMatrix(),
      metresPerUnit: 1,
      ...readVrm(json, nodeIndices),
    };
    updateWorldMatrices(model);
    return model;
  });
}
