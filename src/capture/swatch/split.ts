import { findGridCut } from './grid-cuts.ts';
import { type Group, measureGroup, type Range, splitGroup, wholeGroup } from './group.ts';
import { findPeakCut } from './harmonics-fit.ts';
import type { Swatches } from './swatches.ts';

/** Each part is a draw call and a material to tune, so finer grids are sought only this many times. */
const MOST_GRID_CUTS = 15;
/** Nearly every capture has a few specks below its size range. Enlarging those is not worth a part. */
const UNDERSIZED_SHARE = 0.008;
/** A splat this close to the top of a size byte's range fits it, however thin it is. */
const SURE_LOG_SPAN = 4.4;
/** Textures of up to 8192 a side hold 4 x 4 pixels of harmonics a splat, or the six blocks of its order. */
const MOST_SPLATS_WITH_HARMONICS = (8192 / 4) ** 2;
const MOST_SPLATS = 8192 * Math.floor(8192 / 6);

function findSizeCut({ members, undersized, topLogSize }: Group): Range | null {
  if (undersized <= UNDERSIZED_SHARE * members.length) return null;
  return { least: [-Infinity, -Infinity, -Infinity, topLogSize - SURE_LOG_SPAN] };
}

function equalRuns(swatches: Swatches, group: Group, mostSplats: number): Group[] {
  const { members } = group;
  const runs = Math.ceil(members.length / mostSplats);
  if (runs === 1) return [group];
  const length = Math.ceil(members.length / runs);
  return Array.from({ length: runs }, (_, run) =>
    measureGroup(swatches, members.subarray(run * length, (run + 1) * length)),
  );
}

/** Splits a capture until each group fits one box, one size range, one `_SHImpact` and its textures. Largest first. */
export function splitForPrecision(swatches: Swatches, withHarmonics: boolean): Group[] {
  const mostSplats = withHarmonics ? MOST_SPLATS_WITH_HARMONICS : MOST_SPLATS;
  const done: Group[] = [];
  const waiting = [wholeGroup(swatches)];
  let gridCuts = 0;
  const split = (group: Group, range: Range | null): Group[] | null => range && splitGroup(swatches, group, range);

  // The loop also takes the groups that it adds.
  for (const group of waiting) {
    const byPlace = gridCuts < MOST_GRID_CUTS ? split(group, findGridCut(swatches, group)) : null;
    if (byPlace) gridCuts++;
    const halves = byPlace ?? split(group, findSizeCut(group) ?? (withHarmonics ? findPeakCut(swatches, group) : null));
    if (halves) waiting.push(...halves);
    else done.push(...equalRuns(swatches, group, mostSplats));
  }
  return done.sort((first, second) => second.members.length - first.members.length);
}
