import type { GLTF } from '@gltf-transform/core';
import { quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { type Clips, keysAround } from '../../data/model/character.ts';
import type { Model, ModelNode, Quaternion } from '../../data/model/model.ts';
import { identityMatrix, updateWorldMatrices } from '../../data/model/nodes.ts';
import { readFloats } from './accessors.ts';
import { type BufferViews, openBufferViews, type ReadSibling } from './buffers.ts';
import { entryOf, extensionOf, nameOf, openDocument, readingJson } from './document.ts';
import { readNodes } from './nodes.ts';
import { readHumanBones, readVrm } from './vrm.ts';

/** A spline is followed in a straight line from key to key. */
function animate(
  node: ModelNode,
  path: string,
  sampler: GLTF.IAnimationSampler,
  time: number,
  views: BufferViews,
): void {
  if (path !== 'translation' && path !== 'rotation' && path !== 'scale') return;
  const width = path === 'rotation' ? 4 : 3;
  const values = readFloats(views, sampler.output, width);
  const [before, after, between] = keysAround(readFloats(views, sampler.input, 1), time);
  const [from, to] = [before, after].map((key) => {
    const at = (sampler.interpolation === 'CUBICSPLINE' ? key * 3 + 1 : key) * width;
    return values.subarray(at, at + width);
  });
  const part = sampler.interpolation === 'STEP' ? 0 : between;
  if (path === 'rotation') node.rotation = quat.normalize([], quat.slerp([], from, to, part)) as Quaternion;
  else node[path] = vec3.lerp([], from, to, part) as Vec3;
}

/** The animations of a glTF, a GLB or a VRM Animation. */
export async function decodeGltfClips(bytes: Buffer, readSibling: ReadSibling): Promise<Clips> {
  const document = openDocument(bytes);
  const { json, format } = document;
  const views = await openBufferViews(document, readSibling);
  return readingJson(() => {
    const { nodes: drawing, nodeIndices } = readNodes(views);
    const nodes = drawing.map((node) => ({ ...node, mesh: undefined, skin: undefined }));
    const root = identityMatrix();
    const skeleton: Model = {
      format,
      nodes,
      meshes: [],
      materials: [],
      root,
      metresPerUnit: 1,
      ...readVrm(json, nodeIndices),
    };
    const forVrm = extensionOf<object>(json, 'VRMC_vrm_animation');
    if (forVrm) skeleton.humanoid = readHumanBones(forVrm, nodeIndices);
    updateWorldMatrices(skeleton);
    const clips = (json.animations ?? []).map((animation, index) => ({
      name: nameOf(animation, `Clip ${index}`),
      worldsAt: (seconds: number) =>
        readingJson(() => {
          const moved = nodes.map((node) => ({ ...node }));
          for (const { target, sampler } of animation.channels) {
            const node = moved[nodeIndices.get(target.node ?? -1) ?? -1];
            if (node) animate(node, target.path, entryOf(animation.samplers, sampler, 'sampler'), seconds, views);
          }
          updateWorldMatrices({ nodes: moved, root });
          return moved.map(({ world }) => world);
        }),
    }));
    return { skeleton, clips };
  });
}
