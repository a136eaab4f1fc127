import type { Transform } from '../../data/model/model.ts';

// A model's space and Unity's differ by a mirror in X, so each of these serves both ways.

export function mirrorTransform({ translation: [x, y, z], rotation, scale }: Transform): Transform {
  return {
    translation: [-x, y, z],
    rotation: [rotation[0], -rotation[1], -rotation[2], rotation[3]],
    scale: [...scale],
  };
}

/** Column-major 4 x 4 matrices: a cell changes sign if it lies in the X row or the X column, but not both. */
export function mirrorMatrices(matrices: Float32Array): Float32Array {
  return matrices.map((value, at) => ((at % 4 === 0) === at % 16 < 4 ? value : -value));
}
