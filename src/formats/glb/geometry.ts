import type { GLTF } from '@gltf-transform/core';
import { cached } from '../../core/cached.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { fourWeightsOf } from '../../data/model/four-weights.ts';
import type { BlendShape, Material, Matrix, Mesh } from '../../data/model/model.ts';
import { fillBlankNormals } from '../../data/model/normals.ts';
import type { Rig } from '../../data/model/plain-tree.ts';
import { showsColors } from '../../data/model/vertex-colors.ts';
import { componentTypeOf, type GlbBuilder, VERTICES } from './builder.ts';

/** Normals or tangents of unit length, as glTF demands. One with no direction gets any. */
function unitVectors(vectors: Float32Array, width: 3 | 4): Float32Array {
  let units = vectors;
  for (let at = 0; at < vectors.length; at += width) {
    const squared = vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2;
    if (Math.abs(squared - 1) < 1e-4 && (width === 3 || Math.abs(vectors[at + 3]) === 1)) continue;
    if (units === vectors) units = vectors.slice();
    const usable = squared > 0 && squared < Infinity;
    for (let axis = 0; axis < 3; axis++) {
      units[at + axis] = usable ? vectors[at + axis] / Math.sqrt(squared) : Number(axis === 0);
    }
    if (width === 4) units[at + 3] = vectors[at + 3] < 0 ? -1 : 1;
  }
  return units;
}

/** glTF's V runs down the image. */
function flipUvs(uvs: Float32Array): Float32Array {
  const flipped = new Float32Array(uvs.length);
  for (let at = 0; at < uvs.length; at += 2) {
    if (!Number.isFinite(uvs[at] + uvs[at + 1])) continue;
    flipped[at] = uvs[at];
    flipped[at + 1] = 1 - uvs[at + 1];
  }
  return flipped;
}

function fractionsOf(colors: Float32Array, fromSrgb: boolean): Float32Array {
  const fractions = new Float32Array(colors.length);
  for (let at = 0; at < colors.length; at++) {
    const value = colors[at] > 0 ? Math.min(colors[at], 1) : 0;
    fractions[at] = fromSrgb && at % 4 !== 3 ? srgbToLinear(value) : value;
  }
  return fractions;
}

/**
 * Gives the colour attribute for each material. glTF always multiplies COLOR_0 in, so colours that are only
 * a shader's mask go under a name of their own.
 */
export function colorAttributes(glb: GlbBuilder, mesh: Mesh): (material?: Material) => Record<string, number> {
  const accessors = new Map<boolean, number>();
  return (material) => {
    const { colors } = mesh;
    if (!colors) return {};
    const shown = showsColors(material ?? {}, mesh);
    const fromSrgb = shown && !material?.vertexColors;
    const accessor = cached(accessors, fromSrgb, () => glb.addValues(fractionsOf(colors, fromSrgb), 4, VERTICES));
    return { [shown ? 'COLOR_0' : '_COLOR']: accessor };
  };
}

function addWeights(glb: GlbBuilder, mesh: Mesh, { boneOfJoint, looseBone }: Rig): Record<string, number> {
  const words = fourWeightsOf(mesh, boneOfJoint, looseBone);
  const joints = new Uint16Array(words.length / 2);
  const weights = new Uint32Array(joints.length);
  for (let entry = 0; entry < joints.length; entry++) {
    const at = entry + (entry & ~3);
    joints[entry] = words[at];
    weights[entry] = words[at + 4];
  }
  return {
    JOINTS_0: glb.addValues(joints, 4, VERTICES),
    WEIGHTS_0: glb.addValues(new Float32Array(weights.buffer), 4, VERTICES),
  };
}

export function addAttributes(glb: GlbBuilder, mesh: Mesh, rig: Rig | undefined): Record<string, number> {
  const { positions, normals, tangents, uv0 = mesh.uv1, uv1 } = mesh;
  return {
    POSITION: glb.addValues(positions, 3, VERTICES, boundsOf([positions])),
    ...(normals && { NORMAL: glb.addValues(unitVectors(fillBlankNormals(mesh, normals), 3), 3, VERTICES) }),
    ...(normals && tangents && { TANGENT: glb.addValues(unitVectors(tangents, 4), 4, VERTICES) }),
    ...(uv0 && { TEXCOORD_0: glb.addValues(flipUvs(uv0), 2, VERTICES) }),
    ...(uv1 && { TEXCOORD_1: glb.addValues(flipUvs(uv1), 2, VERTICES) }),
    ...(rig && addWeights(glb, mesh, rig)),
  };
}

/** Blend shapes as sparse morph targets, turned and scaled as the vertices were. */
export function addMorphTargets(
  glb: GlbBuilder,
  shapes: BlendShape[],
  count: number,
  moved: Matrix,
): Record<string, number>[] {
  const sums = new Float32Array(shapes.length > 0 ? count * 3 : 0);
  return shapes.map((shape) => {
    const { vertices, offsets } = shape.load();
    for (let entry = 0; entry < vertices.length; entry++) {
      for (let axis = 0; axis < 3; axis++) {
        const at = entry * 3;
        sums[vertices[entry] * 3 + axis] +=
          moved[axis] * offsets[at] + moved[4 + axis] * offsets[at + 1] + moved[8 + axis] * offsets[at + 2];
      }
    }
    // A sparse accessor lists each vertex once, in rising order.
    const indices = vertices.toSorted().filter((vertex, at, sorted) => vertex < count && vertex !== sorted[at - 1]);
    const values = new Float32Array(indices.length * 3);
    for (let at = 0; at < values.length; at++) {
      const source = indices[Math.floor(at / 3)] * 3 + (at % 3);
      if (Number.isFinite(sums[source])) values[at] = sums[source];
      sums[source] = 0;
    }
    const range = boundsOf(indices.length < count ? [values, new Float32Array(3)] : [values]);
    const accessor: GLTF.IAccessor = { componentType: componentTypeOf(values), count, type: 'VEC3', ...range };
    if (indices.length > 0) {
      accessor.sparse = {
        count: indices.length,
        indices: { bufferView: glb.addView(indices), componentType: componentTypeOf(indices) },
        values: { bufferView: glb.addView(values) },
      };
    }
    return { POSITION: glb.addAccessor(accessor) };
  });
}
