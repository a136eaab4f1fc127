import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { inBothDegrees, type SplatSource } from '../../data/splat/source.ts';
import { SpatialIndex } from '../../data/splat/spatial-index.ts';
import { pickRows, readShapes } from '../../data/splat/table.ts';
import { markedSplats } from '../filters.ts';
import { readSpots, type Spots, STUDY } from '../subject/spots.ts';
import { CLUMP, type Clumps, clumpsOf, distanceOf } from './clumps.ts';
import { findIslands, type Islands, REACH } from './islands.ts';

/** In the subject's median distances. */
const LEAST_GAP = 0.01;
/** An island with this share of the splats is a thing in its own right. */
const LEAST_SHARE = 0.02;
/** Round a subject that runs on into scenery, so is one with this many splats, that is this wide for its distance. */
const [SCENERY_SPLATS, SCENERY_ANGLE] = [30, 0.05];
/** How often an island may be kept for lying near one that was kept for the same reason, as leaves do. */
const ROUNDS = 4;

interface Island {
  splats: number;
  skySplats: number;
  /** How far it reaches from its first clump. */
  width: number;
  isKept: boolean;
}

function judgeIslands(clumps: Clumps, { roots, isSky, ranges }: Islands, { runsOn }: Spots): Map<number, Island> {
  const { rows, stride } = clumps;
  const islands = new Map<number, Island>();
  for (const [clump, root] of roots.entries()) {
    if (root < 0) continue;
    const island = cached(islands, root, () => ({ splats: 0, skySplats: 0, width: 0, isKept: false }));
    island.splats += rows[clump * stride + CLUMP.count];
    island.skySplats += rows[clump * stride + CLUMP.count] * isSky[clump];
    island.width = Math.max(island.width, distanceOf(rows, clump * stride, root * stride));
  }
  for (const [root, island] of islands) {
    const isScenery = runsOn && island.splats >= SCENERY_SPLATS && island.width >= SCENERY_ANGLE * ranges[root];
    island.isKept =
      isScenery || island.splats >= LEAST_SHARE * clumps.labels.length || 2 * island.skySplats > island.splats;
  }
  return islands;
}

/** 1 for each clump that is no floater. */
function keptClumps(clumps: Clumps, spots: Spots): Uint8Array {
  const { rows, stride, count, gap } = clumps;
  const found = findIslands(clumps, spots.middle);
  const islands = judgeIslands(clumps, found, spots);
  const islandOf = (clump: number): Island | undefined => islands.get(found.roots[clump]);
  const marks = Uint8Array.from(found.isSky, (isSky, clump) => (islandOf(clump) ? 0 : isSky));
  const all = new Uint32Array(count).map((_, clump) => clump);
  let newlyKept = all.filter((clump) => islandOf(clump)?.isKept);
  if (newlyKept.length === 0) return marks.fill(1);

  for (let round = 0; newlyKept.length > 0; round++) {
    for (const clump of newlyKept) marks[clump] = 1;
    if (round === ROUNDS) break;
    const others = all.filter((clump) => !marks[clump]);
    using index = new SpatialIndex(pickRows(clumps, newlyKept));
    const { numbers, distances } = index.nearest(pickRows(clumps, others), 1);
    for (const [at, clump] of others.entries()) {
      const island = islandOf(clump);
      // An island is isolated if it lies further off than it is wide. Haze stays only where it clings to something solid.
      const reach = 2 * gap + REACH * rows[newlyKept[numbers[at]] * stride + CLUMP.size];
      if (distances[at] > reach + Math.min(island?.width ?? 0, spots.median / 2)) continue;
      if (island) island.isKept = true;
      else marks[clump] = 1;
    }
    newlyKept = others.filter((clump) => islandOf(clump)?.isKept);
  }
  return marks;
}

/** The source without what hangs alone in the air. */
export async function withoutFloaters(source: SplatSource, context: ReadContext): Promise<SplatSource> {
  const spots = await readSpots(source, STUDY, context);
  if (!spots) return source;
  const table = await readShapes(source, 0, context);
  const clumps = clumpsOf(table, LEAST_GAP * spots.median);
  const kept = keptClumps(clumps, spots);
  const marks = new Uint8Array(table.count).map((_, splat) => kept[clumps.labels[splat]]);
  return inBothDegrees(source, (version) => markedSplats(version, marks));
}
