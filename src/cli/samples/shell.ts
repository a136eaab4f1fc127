import type { Mesh } from '../../data/model/model.ts';
import { withNormals } from '../../data/model/normals.ts';

const TURNS = 3.5;

/**
 * A ribbed sea shell of `rings` x `around` vertices, with normals and UVs. No two of its rings are alike,
 * so it compresses about as badly as a sculpted or scanned model does.
 */
export function sampleShell(rings = 300, around = 200): Mesh {
  const positions = new Float32Array(rings * around * 3);
  const uv0 = new Float32Array(rings * around * 2);
  const indices = new Uint32Array((rings - 1) * (around - 1) * 6);
  for (let ring = 0, vertex = 0, corner = 0; ring < rings; ring++) {
    const along = ring / (rings - 1);
    const size = 0.25 * Math.exp(3 * (along - 1));
    const [coilX, coilZ] = [Math.cos(along * TURNS * 2 * Math.PI), Math.sin(along * TURNS * 2 * Math.PI)];
    for (let step = 0; step < around; step++, vertex++) {
      const angle = (step / (around - 1)) * 2 * Math.PI;
      const tube = size * (1 + 0.03 * Math.sin(angle * 12 + along * 40));
      const reach = size * 1.1 + tube * Math.cos(angle);
      positions[vertex * 3] = reach * coilX;
      positions[vertex * 3 + 1] = 1.1 - size * 3.3 + tube * Math.sin(angle);
      positions[vertex * 3 + 2] = reach * coilZ;
      uv0[vertex * 2] = 0.5 + (0.1 + 0.39 * along) * Math.cos(angle * 0.99);
      uv0[vertex * 2 + 1] = 0.5 + (0.1 + 0.39 * along) * Math.sin(angle * 0.99);
      if (ring === 0 || step === 0) continue;
      indices.set([vertex, vertex - 1, vertex - around, vertex - 1, vertex - around - 1, vertex - around], corner);
      corner += 6;
    }
  }
  return withNormals({
    name: 'Shell',
    positions,
    uv0,
    indices,
    submeshes: [{ start: 0, count: indices.length }],
    blendShapes: [],
  });
}
