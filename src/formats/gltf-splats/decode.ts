import type { GLTF } from '@gltf-transform/core';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { identityMatrix, updateWorldMatrices } from '../../data/model/nodes.ts';
import { turnVector } from '../../data/splat/harmonic-turns.ts';
import { placeSplats } from '../../data/splat/place-splats.ts';
import { chainTurns, NO_TURN, type Placement, reverseTurn, sameTurn, signTurn } from '../../data/splat/placement.ts';
import type { SplatSource, Turn } from '../../data/splat/source.ts';
import { readCompanion } from '../companion.ts';
import { type BufferViews, openBufferViews } from '../gltf/buffers.ts';
import { entryOf, extensionOf, openDocument, readingJson } from '../gltf/document.ts';
import { readNodes } from '../gltf/nodes.ts';
import { joinSources } from '../splat-rows/blocks.ts';
import { attributeSource, SPLATTING } from './attributes.ts';

const SPZ_EXTENSIONS = [
  'KHR_gaussian_splatting_compression_spz_2',
  'KHR_gaussian_splatting_compression_spz',
  'KHR_spz_gaussian_splats_compression',
];
/** From glTF's axes (left, up, forward) to a row's (right, down, forward). */
const GLTF_TURN = signTurn(-1, -1, 1);
/** What drawing a primitive once more costs, for counting instances against the file's allowance. */
const BYTES_A_SPLAT = 16;

/** The drafts that Cesium writes keep a whole SPZ in a buffer view. */
function spzViewOf(primitive: GLTF.IMeshPrimitive): number | undefined {
  const owners = [extensionOf<GLTF.IProperty>(primitive, SPLATTING), primitive];
  const found = SPZ_EXTENSIONS.flatMap((name) =>
    owners.map((owner) => extensionOf<{ bufferView: number }>(owner, name)),
  );
  return found.find(Boolean)?.bufferView;
}

const holdsSplats = (primitive: GLTF.IMeshPrimitive): boolean =>
  extensionOf(primitive, SPLATTING) !== undefined || spzViewOf(primitive) !== undefined;

/** A node's matrix, followed by the change to a row's axes. */
function placementOf(world: ArrayLike<number>): Placement {
  const [x, y, z, translation] = [0, 4, 8, 12].map((at) =>
    turnVector(GLTF_TURN, [world[at], world[at + 1], world[at + 2]] as Vec3),
  );
  const scale = Math.hypot(...x);
  const turn = [x, y, z].map((axis) => axis.map((value) => value / scale)) as Turn;
  if (!sameTurn(chainTurns(turn, reverseTurn(turn)), NO_TURN, 0.01)) {
    throw new AssetError('uneven-scale', 'A node scales its splats unevenly, or to nothing. Give it a uniform scale.');
  }
  return { turn, scale, translation };
}

function findDrawn(views: BufferViews): { primitive: GLTF.IMeshPrimitive; placement: Placement }[] {
  const { nodes } = readNodes(views);
  updateWorldMatrices({ nodes, root: identityMatrix() });
  const meshes = (views.json.meshes ?? []).map(({ primitives }) => primitives.filter(holdsSplats));
  return nodes.flatMap(({ mesh, hidden, world }) => {
    const primitives = mesh === undefined || hidden ? [] : entryOf(meshes, mesh, 'mesh');
    views.reserve(1000 * primitives.length);
    return primitives.map((primitive) => ({ primitive, placement: placementOf(world) }));
  });
}

async function readPrimitive(views: BufferViews, primitive: GLTF.IMeshPrimitive): Promise<SplatSource> {
  const view = spzViewOf(primitive);
  if (view === undefined) return readingJson(() => attributeSource(views, primitive));
  const bytes = readingJson(() => views.bytesOf(view));
  return (await import('../spz/decode.ts')).decodeSpz(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** Every `KHR_gaussian_splatting` primitive that the scene of a GLB or `.gltf` draws, where its node puts it. */
export async function readGltfSplats(path: string, context: ReadContext): Promise<SplatSource> {
  const document = openDocument(context.read(path));
  const views = await openBufferViews(document, (names) => readCompanion(names, path, context));
  const drawn = readingJson(() => findDrawn(views));
  if (drawn.length === 0) {
    throw new AssetError(
      'ordinary-mesh',
      `It is an ordinary model, with no ${SPLATTING}. List it under models, or export splats.`,
    );
  }
  const sources = new Map<GLTF.IMeshPrimitive, SplatSource>();
  const parts: SplatSource[] = [];
  for (const { primitive, placement } of drawn) {
    const source = sources.get(primitive) ?? (await readPrimitive(views, primitive));
    sources.set(primitive, source);
    views.reserve(source.count * BYTES_A_SPLAT);
    // An SPZ in here holds glTF's coordinates, so its reader's own turn is undone.
    parts.push(
      placeSplats(source, { ...placement, turn: chainTurns(reverseTurn(source.fileTurn ?? NO_TURN), placement.turn) }),
    );
  }
  return { ...joinSources(document.format, parts), fileTurn: GLTF_TURN };
}
