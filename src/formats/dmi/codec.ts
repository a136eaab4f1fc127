import { AssetError } from '../../core/errors.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import { checkPartCount } from '../../data/model/limits.ts';
import { openMeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import {
  checkUnityMesh,
  createUnityMesh,
  damagedMesh,
  MAX_VERTICES,
  type UnityMesh,
  vertexCountOf,
  WIDTHS,
} from '../unity-mesh/mesh.ts';
import { PixelReader, parseExr } from './exr-read.ts';
import { BLOCK_ROWS, encodeExr } from './exr-write.ts';

const MAGIC = [0x564f59, 0x454741];
const HEADER_PIXELS = 16;
/** Places in the header, in floats. */
const VERSION_AT = 4;
const COUNTS_AT = 8;
const VECTORS = ['positions', 'normals', 'uv0'] as const;
/** The importer wants at least 76 pixels. */
const MIN_SIDE = 16;
/** At 2048, the floats would overflow the 32 MB that VRChat's downloader allows. */
const MAX_SIDE = 1024;
/** The format has no field for the up axis, so a Y-up file of ours says so in the image's comments. */
const Y_UP_COMMENT = 'Y up';

/** The material slots on the importer's panel. */
export const MAX_SUBMESHES = 39;
export const MAX_TRIANGLES = Math.floor(((MAX_SIDE ** 2 - HEADER_PIXELS - 3 * MAX_VERTICES - MAX_SUBMESHES) * 4) / 3);

export type UpAxis = 'y' | 'z';

/** What a Direct Model Importer image holds, exactly as stored. */
export interface DmiImage {
  version: number;
  /** The axis that the file's writer takes to be up. */
  up: UpAxis;
  mesh: UnityMesh;
}

export interface DmiLayout {
  /** 2, which the released importer reads, unless the mesh needs the submesh table of 3. */
  version: 2 | 3;
  /** The image's width and height. */
  side: number;
  /** The submeshes that are not empty, as index counts. Version 2 has no table. */
  table: number[];
  pixelCount: number;
}

export function dmiLayoutOf(mesh: UnityMesh): DmiLayout {
  const filled = mesh.submeshes.filter((count) => count > 0);
  const table = filled.length > 1 ? filled : [];
  const vectors = VECTORS.reduce((sum, name) => sum + mesh[name].length / WIDTHS[name], 0);
  const pixelCount = HEADER_PIXELS + vectors + Math.ceil(mesh.indices.length / 4) + table.length;
  let side = MIN_SIDE;
  while (side * side < pixelCount) side *= 2;
  return { version: table.length > 0 ? 3 : 2, side, table, pixelCount };
}

/** Stores positions, normals, the first UVs and triangles as they are: `up` only labels them. */
export async function encodeDmi(mesh: UnityMesh, up: UpAxis = 'z'): Promise<Uint8Array> {
  const { version, side, table, pixelCount } = dmiLayoutOf(mesh);
  if (vertexCountOf(mesh) > MAX_VERTICES || side > MAX_SIDE) {
    throw new AssetError('too-large', 'The mesh is too large for one image. Split it first.');
  }
  const blockPixels = side * BLOCK_ROWS;
  const paddedPixels = Math.ceil(pixelCount / blockPixels) * blockPixels;
  using arena = openMeshCodecKernels((paddedPixels + blockPixels) * 2 * 16);
  const floats = arena.allocate(Float32Array, paddedPixels * 4);
  const counts = VECTORS.map((name) => mesh[name].length / WIDTHS[name]);
  floats.fill(0, 0, HEADER_PIXELS * 4).set([...MAGIC, Infinity, 0, version]);
  // The bits of a NaN that JavaScript stores may differ from run to run.
  new Uint32Array(floats.buffer, floats.byteOffset)[3] = 0x7fc00000;
  floats.set([...counts, mesh.indices.length, table.length], COUNTS_AT);

  let pixel = HEADER_PIXELS;
  for (const [index, name] of VECTORS.entries()) {
    using _scope = arena.scope();
    const { byteOffset } = arena.adopt(mesh[name]);
    arena.kernels.packVectors(byteOffset, floats.byteOffset + pixel * 16, counts[index], WIDTHS[name]);
    pixel += counts[index];
  }
  const packed = new Uint32Array(floats.buffer, floats.byteOffset + pixel * 16, mesh.indices.length);
  packed.set(mesh.indices);
  arena.kernels.packIndices(packed.byteOffset, packed.length);
  pixel += Math.ceil(packed.length / 4);
  floats.fill(0, pixel * 4);
  let start = 0;
  for (const count of table) {
    floats.set([start, count], pixel++ * 4);
    start += count;
  }
  return await encodeExr(arena, floats, side, up === 'y' ? Y_UP_COMMENT : undefined);
}

/** Lays the table's ranges end to end, as the importer does. Its writers leave them so already. */
function applyTable(mesh: UnityMesh, table: Float32Array): void {
  const ranges: Uint32Array[] = [];
  let total = 0;
  let inOrder = true;
  for (let at = 0; at < table.length; at += 2) {
    const [start, count] = [Math.trunc(table[at]), Math.trunc(table[at + 1])];
    if (!(start >= 0 && count >= 0 && start + count <= mesh.indices.length && total + count <= mesh.indices.length)) {
      throw damagedMesh('a submesh runs past its triangles');
    }
    inOrder &&= start === total;
    total += count;
    ranges.push(mesh.indices.subarray(start, start + count));
  }
  mesh.submeshes = ranges.map(({ length }) => length);
  mesh.indices = inOrder ? mesh.indices.subarray(0, total) : joinArrays(Uint32Array, ranges);
}

/** Reads versions 0 to 3. */
export function decodeDmi(bytes: Uint8Array): DmiImage {
  const exr = parseExr(bytes);
  const available = exr.width * exr.height;
  using pixels = new PixelReader(exr);
  const header = pixels.vectors(Math.min(HEADER_PIXELS, available), 4);
  if (available < HEADER_PIXELS || MAGIC.some((value, at) => header[at] !== value)) {
    throw new AssetError(
      'not-a-mesh',
      'The EXR file is a picture, or a mesh whose colours an image tool has changed. Use the file that the exporter wrote.',
    );
  }
  const version = header[VERSION_AT];
  if (![0, 1, 2, 3].includes(version)) {
    throw new AssetError('unsupported-version', `Direct Model Importer version ${version} is unknown. Export 0 to 3.`);
  }
  const counts = Array.from(header.subarray(COUNTS_AT, COUNTS_AT + (version > 2 ? 5 : 4)), Math.trunc);
  const [vertices, normals, uvs, indices, submeshes = 0] = counts;
  const pixelCount = HEADER_PIXELS + vertices + normals + uvs + Math.ceil(indices / 4) + submeshes;
  if (!(pixelCount <= available && Math.min(...counts) >= 0)) throw damagedMesh('its counts overrun the image');

  const mesh = createUnityMesh({
    positions: pixels.vectors(vertices, 3),
    normals: pixels.vectors(normals, 3),
    uv0: pixels.vectors(uvs, 2),
    indices: pixels.indices(indices),
    submeshes: [indices],
  });
  if (submeshes > 1) applyTable(mesh, pixels.vectors(checkPartCount(submeshes, 'submeshes'), 2));
  // Only the importer's Unity encoder writes versions below 2, and it keeps Unity's own axes.
  return { version, up: version < 2 || exr.comments === Y_UP_COMMENT ? 'y' : 'z', mesh: checkUnityMesh(mesh) };
}
