import { mat4, vec3 } from 'gl-matrix';
import type { BlendShape, Influences, Matrix, ShapeOffsets, Skin, Vector3 } from '../../model/model.ts';
import { identityMatrix } from '../../model/nodes.ts';
import type { FbxElement } from './element.ts';
import type { PlacedNode } from './hierarchy.ts';
import type { FbxObject } from './objects.ts';

/** The clusters' weights by control point. Those that are not positive, or name no point, are dropped. */
export function readInfluences(clusters: FbxObject[], pointCount: number): Influences {
  const lists = clusters.map(({ element }) => ({
    points: element.integersOf('Indexes'),
    strengths: element.doublesOf('Weights'),
  }));
  // Counts go two places up, so that filling moves each start into its final place.
  const offsets = new Uint32Array(pointCount + 2);
  for (const { points, strengths } of lists) {
    for (let entry = 0; entry < points.length; entry++) {
      if (strengths[entry] > 0 && points[entry] >>> 0 < pointCount) offsets[points[entry] + 2]++;
    }
  }
  for (let point = 2; point < offsets.length; point++) offsets[point] += offsets[point - 1];
  const joints = new Uint32Array(offsets[pointCount + 1]);
  const weights = new Float32Array(joints.length);
  for (const [joint, { points, strengths }] of lists.entries()) {
    for (let entry = 0; entry < points.length; entry++) {
      if (!(strengths[entry] > 0 && points[entry] >>> 0 < pointCount)) continue;
      const place = offsets[points[entry] + 1]++;
      joints[place] = joint;
      weights[place] = Math.min(strengths[entry], 1e6);
    }
  }
  return { offsets: offsets.subarray(0, pointCount + 1), joints, weights };
}

export function readSkin(
  clusters: FbxObject[],
  meshPivot: Vector3,
  placed: Map<FbxObject, PlacedNode>,
  unit: number,
): Skin {
  const inverseBinds = new Float32Array(clusters.length * 16);
  const joints = clusters.map((cluster, joint) => {
    const bone = placed.get(cluster.attached('Model')[0]);
    // In a file, unlike in the SDK, Transform already leads from the mesh's node to the bone.
    const stored = cluster.element.doublesOf('Transform');
    const matrix = stored.length === 16 && stored.every(Number.isFinite) ? stored.slice() : identityMatrix();
    for (let axis = 0; axis < 3; axis++) matrix[12 + axis] = matrix[12 + axis] * unit - (bone?.pivot[axis] ?? 0);
    inverseBinds.set(mat4.translate(matrix, matrix, meshPivot), joint * 16);
    return bone?.index ?? -1;
  });
  return { joints, inverseBinds, trusted: false };
}

function lazyShape(name: string, percent: number, shape: FbxElement | undefined, unit: number): BlendShape {
  function load(): ShapeOffsets {
    const points = shape?.integersOf('Indexes') ?? [];
    const stored = shape?.doublesOf('Vertices') ?? [];
    const vertices = new Uint32Array(points).subarray(0, Math.floor(stored.length / 3));
    const offsets = new Float32Array(vertices.length * 3);
    for (let at = 0; at < offsets.length; at++) {
      const offset = Math.fround(stored[at] * unit);
      if (Number.isFinite(offset)) offsets[at] = offset;
    }
    return { vertices, offsets };
  }
  return { name, weight: percent / 100, load };
}

/** Shapes over control points. Of a channel's in-between shapes only the last, at full weight, is kept. */
export function readBlendShapes(owner: FbxObject, unit: number): BlendShape[] {
  const inline = owner.element.all('Shape').map((shape) => {
    const name = String(shape.values()[0]);
    return lazyShape(name, owner.properties.number(name, 0), shape, unit);
  });
  const channels = owner.attached('Deformer', 'BlendShape').flatMap((set) => set.attached('Deformer'));
  return inline.concat(
    channels.map((channel) => {
      const percent = channel.properties.number('DeformPercent', Number(channel.element.textOf('DeformPercent')) || 0);
      return lazyShape(channel.name, percent, channel.attached('Geometry').at(-1)?.element, unit);
    }),
  );
}

/** The shape for a mesh that has been moved by `matrix`. */
export function transformShape(shape: BlendShape, matrix: Matrix): BlendShape {
  const linear = matrix.slice().fill(0, 12, 15);
  function load(): ShapeOffsets {
    const loaded = shape.load();
    for (let at = 0; at < loaded.offsets.length; at += 3) {
      const offset = loaded.offsets.subarray(at, at + 3);
      vec3.transformMat4(offset, offset, linear);
    }
    return loaded;
  }
  return { ...shape, load };
}
