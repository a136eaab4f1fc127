import { setImmediate } from 'node:timers/promises';
import { cached } from '../core/cached.ts';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { chainTurns, turnAbout } from '../data/splat/placement.ts';
import { columnsOf, leastLogit, scanBytes, scanSplats } from '../data/splat/scan.ts';
import { plainLayout, type SplatSource, withoutHarmonics } from '../data/splat/source.ts';
import { type SplatTable, tableOf, tableSource } from '../data/splat/table.ts';
import { openSpaceKernels } from '../kernels/space.ts';
import { boundsOfSpots, GLANCE, quantileOf, readSpots, SPOT, type Spots } from './subject/spots.ts';

/** A cluster, a member, a pair and the spare room of `mergeRound`. */
const [CLUSTER_BYTES, MEMBER_BYTES, PAIR_BYTES, SPARE_BYTES] = [64, 8, 8, 16];
/** A renderer widens each splat by about half a pixel: this much of the subject's median distance, if it fills a picture. */
const PIXEL_BLUR = 1 / 280;
/** A larger table stays where it was made, and keeps that memory, since a copy would double it. */
const COPIED_BYTES = 2 ** 28;

/** The record that the kernels call `Stage`. */
function stageOf(spots: Spots, minOpacity: number): Float32Array {
  const { min, max } = boundsOfSpots(spots.values);
  // A capture that is finer than that picture will be seen from nearer.
  const blur = Math.min(PIXEL_BLUR, Math.exp(quantileOf(spots.values, SPOT.grain, 0.5)) / spots.median / 2);
  const minLogit = Math.max(leastLogit(minOpacity), -40);
  return Float32Array.of(...spots.middle, spots.median, ...min, Math.max(blur, 1e-7) ** 2, ...max, minLogit);
}

/** Angles that never repeat. */
const curveTurn = (round: number): number[] =>
  chainTurns(turnAbout(0, 137.5 * round), turnAbout(1, 85 * round), turnAbout(2, 52.5 * round)).flatMap((axis) => [
    ...axis,
    0,
  ]);

/**
 * A source's splats that are opaque enough, merged with their neighbours until no more than `most` are left. Those that
 * would lose least go first, and a splat with no neighbour to join is dropped. It reads the source twice.
 */
export async function thinSplats(
  source: SplatSource,
  most: number,
  minOpacity: number,
  context: ReadContext,
): Promise<SplatTable> {
  const spots = await readSpots(source, GLANCE, context);
  if (!spots) return tableOf(new Float32Array(), source.shDegree, source.antialiased);
  const { stride } = plainLayout(source.shDegree);
  const tableBytes = 4 * stride * Math.min(most, source.count);
  const roundBytes = source.count * (PAIR_BYTES + SPARE_BYTES) + 64;
  const lighter = withoutHarmonics(source);
  const scanRoom = Math.max(scanBytes(source), scanBytes(lighter));
  const arena = openSpaceKernels(
    scanRoom + source.count * (CLUSTER_BYTES + MEMBER_BYTES) + Math.max(roundBytes, tableBytes) + 4096,
  );
  const { kernels } = arena;
  const room = (bytes: number): number => arena.allocate(Uint8Array, bytes).byteOffset;
  const [clusters, members] = [room(source.count * CLUSTER_BYTES), room(source.count * MEMBER_BYTES)];
  const stage = arena.adopt(stageOf(spots, minOpacity)).byteOffset;

  let total = 0;
  const lightColumns = columnsOf(lighter.layout, arena).byteOffset;
  await scanSplats(lighter, minOpacity, arena, context, ({ byteOffset, length }) => {
    kernels.startClusters(byteOffset, length, lightColumns, stage, total, clusters, members);
    total += length;
  });
  {
    using _ = arena.scope();
    const [pairs, spare] = [room(total * PAIR_BYTES), room(total * SPARE_BYTES + 64)];
    const turn = arena.allocate(Float32Array, 12);
    kernels.listClusters(pairs, total);
    for (let round = 1, left = total; left > most; round++) {
      turn.set(curveTurn(round));
      left = kernels.mergeRound(clusters, members, pairs, left, most, stage, turn.byteOffset, spare);
      await setImmediate();
    }
  }

  const rows = arena.zeros(Float32Array, stride * Math.min(most, total));
  const columns = columnsOf(source.layout, arena).byteOffset;
  let [read, filled] = [0, 0];
  await scanSplats(source, minOpacity, arena, context, ({ byteOffset, length }) => {
    if (read + length > total) throw new AssetError('input-changed', 'It changed while it was read. Run again.');
    filled = kernels.fillTable(byteOffset, length, columns, stage, read, clusters, members, rows.byteOffset, filled);
    read += length;
  });
  if (rows.byteLength > COPIED_BYTES) return tableOf(rows, source.shDegree, source.antialiased);
  using _ = arena;
  return tableOf(rows.slice(), source.shDegree, source.antialiased);
}

/** Each pass gives `thinSplats` of the splats that it keeps, so that faint ones take none of the places. */
export function limitSplats(source: SplatSource, most: number): SplatSource {
  const tables = new Map<number, Promise<SplatTable>>();
  const open: SplatSource['open'] = async (context, minOpacity) => {
    const table = await cached(tables, minOpacity, () =>
      context.stage('transform', () => thinSplats(source, most, minOpacity, context)),
    );
    return tableSource(table).open(context, minOpacity);
  };
  return { ...source, count: most, layout: plainLayout(source.shDegree), open, lighter: undefined, unthinned: source };
}
