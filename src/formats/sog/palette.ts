import { setImmediate } from 'node:timers/promises';
import { plainLayout } from '../../data/splat/source.ts';
import type { HeldRows } from '../splat-rows/held-rows.ts';

/** A label has 16 bits. */
export const MOST_ENTRIES = 2 ** 16;
/** Each round cuts this share of the groups: those with the most error. */
const CUT_SHARE = 0.2;

interface Group {
  start: number;
  count: number;
  error: number;
}

export interface Palette {
  /** Each entry's harmonics, as a row has them, and the weight of its splats. */
  entries: Float32Array;
  weights: Float32Array;
  /** Each splat's entry, in the order of the file. Entries are numbered as they are first used, which compresses well. */
  labels: Uint16Array;
}

async function cutGroups({ arena }: HeldRows, members: Uint32Array, most: number): Promise<Group[]> {
  const errors = arena.allocate(Float32Array, 2);
  const done: Group[] = [];
  let open: Group[] = [{ start: 0, count: members.length, error: Infinity }];
  while (open.length > 0 && open.length + done.length < most) {
    open.sort((first, second) => first.error - second.error);
    const cuts = Math.min(Math.ceil(CUT_SHARE * (open.length + done.length)), most - open.length - done.length);
    const chosen = open.slice(-cuts);
    open = open.slice(0, -cuts);
    for (const { start, count } of chosen) {
      const kept = arena.kernels.cutGroup(members.byteOffset + 4 * start, count, errors.byteOffset);
      const halves = [
        { start, count: kept, error: errors[0] },
        { start: start + kept, count: count - kept, error: errors[1] },
      ].filter((half) => half.count > 0);
      for (const half of halves) (halves.length > 1 && half.count > 1 ? open : done).push(half);
    }
    await setImmediate();
  }
  return [...done, ...open];
}

/** Harmonics that stand for groups of like splats. The more a splat shows, the fewer it shares its entry with. */
export async function makePalette(held: HeldRows, rowWeights: number): Promise<Palette> {
  const { arena, rows, rowBytes, count, order } = held;
  const length = rowBytes / 4 - plainLayout(0).stride;
  const members = arena.adopt(order.slice());
  arena.kernels.startPalette(rows, rowBytes, rowWeights);
  const groups = await cutGroups(held, members, Math.min(MOST_ENTRIES, 2 ** Math.floor(Math.log2(count))));
  const groupOf = new Uint16Array(count);
  for (const [index, { start, count: size }] of groups.entries()) {
    for (let at = start; at < start + size; at++) groupOf[members[at]] = index;
  }

  const entries = arena.allocate(Float32Array, groups.length * length);
  const weights = arena.allocate(Float32Array, groups.length);
  const entryOf = new Int32Array(groups.length).fill(-1);
  const labels = new Uint16Array(count);
  for (let at = 0, used = 0; at < count; at++) {
    const index = groupOf[order[at]];
    if (entryOf[index] < 0) {
      const { start, count: size } = groups[index];
      weights[used] = arena.kernels.meanOfGroup(
        members.byteOffset + 4 * start,
        size,
        entries.byteOffset + 4 * length * used,
      );
      entryOf[index] = used++;
    }
    labels[at] = entryOf[index];
  }
  return { entries, weights, labels };
}
