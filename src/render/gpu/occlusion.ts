import { mat4 } from 'gl-matrix';
import { openOcclusionKernels } from '../../kernels/occlusion.ts';
import { greatestFocal, nearOf, slopeOf, viewProjection } from '../camera.ts';
import type { Sight } from '../gaussian-layer.ts';
import { type Coat, cullModeOf, widestOf } from '../mesh-coats.ts';
import type { Sieve } from '../mesh-layer.ts';
import type { SceneMesh } from '../mesh-scene.ts';

const SIDES = { back: 1, front: -1, none: 0 };

const hidesOthers = (coat: Coat): boolean => !coat.blend && !coat.alphaRange && cullModeOf(coat) !== 'front';

/** To the area's columns and rows, and to nearness. */
function toPixels({ transform }: SceneMesh, { orbit, size, area }: Sight): Float32Array {
  const [across, down] = [size.width / 2, size.height / 2];
  const matrix = mat4.fromTranslation([], [across - area.left, down - area.top, 0]);
  mat4.multiply(matrix, mat4.scale(matrix, matrix, [across, -down, 1]), viewProjection(orbit, size));
  return Float32Array.from(transform ? mat4.multiply(matrix, matrix, transform) : matrix);
}

/**
 * Leaves out the triangles that a mesh's own solid parts hide, which changes only a rare sample on an edge. With MSAA,
 * llvmpipe takes as long over those as over the ones that show, and they are two thirds of an avatar.
 */
export const withoutHidden: Sieve = (mesh, coats, sight, keep) => {
  const { positions, transform } = mesh;
  const { width, height } = sight.area;
  const vertexCount = positions.length / 3;
  // Four samples a pixel, and room for the tiles.
  const mapFloats = 5 * width * height;
  using arena = openOcclusionKernels(4 * (7 * vertexCount + 2 * mesh.indices.length + mapFloats));
  const { kernels } = arena;
  const points = arena.allocate(Float32Array, 4 * vertexCount).byteOffset;
  const matrix = arena.adopt(toPixels(mesh, sight));
  kernels.projectPoints(arena.adopt(positions).byteOffset, vertexCount, matrix.byteOffset, points);
  const [indices, kept] = [arena.adopt(mesh.indices), arena.allocate(Uint32Array, mesh.indices.length)];
  const map = arena.zeros(Float32Array, mapFloats).byteOffset;
  const over = ({ batch }: Coat) =>
    [points, indices.byteOffset + 4 * batch.firstIndex, batch.indexCount, map, width, height] as const;

  for (const coat of coats) if (hidesOthers(coat)) kernels.coverSamples(...over(coat));
  kernels.measureTiles(map, width, height);

  const slope = slopeOf(sight.orbit.fieldOfView);
  // No direction is stretched by more than this.
  const scale = transform ? Math.hypot(...(mat4.getScaling([], transform) as number[])) : 1;
  const focal = greatestFocal(sight.orbit, sight.size);
  for (const coat of coats) {
    const { outline } = coat;
    const reach = outline ? widestOf(outline) : 0;
    const [share, sharePerNearness] = outline?.onScreen
      ? [reach * slope, 0]
      : [0, (reach * scale) / nearOf(sight.orbit)];
    const count = outline
      ? kernels.keepShownShells(...over(coat), share, sharePerNearness, focal, kept.byteOffset)
      : kernels.keepShown(...over(coat), SIDES[cullModeOf(coat)], kept.byteOffset);
    keep(kept.subarray(0, count));
  }
};
