import type { InputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { memorySource, plainLayout, type SplatSource } from '../../data/splat/source.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { BLOCK_ROWS } from '../splat-rows/blocks.ts';
import { checkCounts, ELEMENT_READER_BYTES, ElementReader, LIST_WORDS, type PlyColumn } from './elements.ts';
import type { PlyElement, PlyHeader } from './header.ts';
import { Properties } from './vertex-properties.ts';

/** Position, colour and opacity. */
const VERTEX_BYTES = 28;
/** Where no triangles need pairing, this many faces are enough to tell a mesh from loose quads. */
const SAMPLE_FACES = 2 ** 15;

const notSwatches = (cause: string, remedy = ''): AssetError =>
  new AssetError(
    'ordinary-mesh',
    `It is an ordinary mesh, not splats: ${cause}. Export a Gaussian splat PLY instead${remedy}.`,
  );

function vertexColumns(vertex: PlyElement | undefined): PlyColumn[] {
  const properties = new Properties(vertex);
  const [position, color] = [properties.find([0, 1, 2], 'x y z'), properties.colors([3, 4, 5])];
  if (!position || !color)
    throw notSwatches('its vertices have no colours', ', or edited quads with their vertex colours');
  return [...position, ...color, properties.opacity(6)];
}

/** Pairs triangles up into the quads that they were, and tells how many faces that used up. */
function restoreQuads(
  arena: CaptureArena,
  vertices: number,
  vertexCount: number,
  faces: number,
  faceCount: number,
): number {
  const triangles = arena.kernels.checkFaces(faces, faceCount, vertexCount);
  if (triangles < 0)
    throw new AssetError('bad-ply', 'A face refers to a vertex that is not there. Export the file again.');
  using _ = arena.scope();
  const searched = triangles > 0 ? faceCount : Math.min(faceCount, SAMPLE_FACES);
  const tableBits = Math.ceil(Math.log2(5 * searched));
  const table = arena.zeros(Uint32Array, 2 ** tableBits).byteOffset;
  const mates = arena.zeros(Uint32Array, 4 * searched).byteOffset;
  const joined = arena.kernels.matchEdges(vertices, faces, searched, table, tableBits, mates);
  if (2 * joined > searched || vertexCount < faceCount) throw notSwatches('its faces are joined');
  return arena.kernels.joinTriangles(faces, searched, mates);
}

/** The `quads` output after editing: each quad, or each pair of triangles, becomes a flat splat. */
export function readQuadPly(file: InputFile, header: PlyHeader, context: ReadContext): SplatSource {
  const [vertex, face] = ['vertex', 'face'].map((wanted) => header.elements.find(({ name }) => name === wanted));
  const columns = vertexColumns(vertex);
  const corners = face?.properties.find(({ name, lengthType }) => lengthType && /^vertex_ind(ex|ices)$/.test(name));
  if (!vertex || !face || !corners) throw notSwatches('its faces list no vertices');
  for (const element of [vertex, face]) checkCounts(header, element, file.size);

  const { stride } = plainLayout(0);
  // Pairing takes at most 56 bytes a face, as the rows do after it.
  using arena = openCaptureKernels(
    ELEMENT_READER_BYTES + vertex.count * VERTEX_BYTES + face.count * 4 * (LIST_WORDS + stride),
  );
  const vertices = arena.allocate(Uint8Array, (vertex.count + 4) * VERTEX_BYTES).byteOffset;
  const faces = arena.allocate(Uint32Array, (face.count + 1) * LIST_WORDS).byteOffset;
  const reader = new ElementReader(arena, file, header);
  for (const element of header.elements) {
    if (element === face) reader.lists(face, corners, faces);
    if (element !== vertex) continue;
    const read = reader.columns(vertex, columns, VERTEX_BYTES);
    for (let done = 0; done < vertex.count; done += BLOCK_ROWS) {
      read(Math.min(BLOCK_ROWS, vertex.count - done), vertices + done * VERTEX_BYTES);
    }
  }

  const pairs = restoreQuads(arena, vertices, vertex.count, faces, face.count);
  const rows = arena.allocate(Float32Array, face.count * stride);
  const count = arena.kernels.splatsFromQuads(vertices, faces, face.count, rows.byteOffset);
  const skipped = face.count - count - pairs;
  if (2 * skipped > face.count) throw notSwatches('most of its faces are neither quads nor halves of one');
  if (skipped > 0)
    context.warn('skipped-faces', `${skipped} faces are neither quads nor halves of one, and were dropped.`);
  return memorySource(rows.slice(0, count * stride), 0, 'quads');
}
