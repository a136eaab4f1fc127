// A member's outputs belong to it, whatever else comes and goes in its input.

import { posix } from 'node:path';
import { cached } from '../../core/cached.ts';
import { fold } from '../../core/paths.ts';
import type { Member } from './task.ts';

/** With an input's name and a suffix, a file's name must stay within 255 bytes. */
const LONGEST_LABEL = 32;
/** How many of a path's last steps two names must share, from the surest sign to the least. */
const SHARED_STEPS = [Infinity, 3, 2, 1];

export type Found = Omit<Member, 'infix'>;

/** `isTaken` is asked in folded case. */
export function freeInfix(name: string, isTaken: (infix: string) => boolean): string {
  const label = [...posix.basename(name).replace(/[<>:"/\\|?*\p{Cc}]/gu, '_')].slice(0, LONGEST_LABEL).join('');
  let infix = `--${label}`;
  for (let count = 2; isTaken(fold(infix)); count++) infix = `--${label}-${count}`;
  return infix;
}

/** A new release of an archive often has its files in a folder of another name. */
function earlierInfixes(found: Found[], earlier: Member[]): Map<Found, string> {
  if (found.length === 1 && earlier.length === 1) return new Map([[found[0], '']]);
  const infixes = new Map<Found, string>();
  const free = new Set(earlier);
  for (const steps of SHARED_STEPS) {
    const endOf = ({ name }: Found): string => name.split('/').slice(-steps).join('/');
    const byEnd = new Map<string, Member[]>();
    for (const member of free) cached(byEnd, endOf(member), () => []).push(member);
    for (const member of found) {
      const before = infixes.has(member) ? undefined : byEnd.get(endOf(member))?.shift();
      if (before && free.delete(before)) infixes.set(member, before.infix);
    }
  }
  return infixes;
}

/** Each member keeps the infix that it had. So if the one that had none has left, the first now has one. */
export function withInfixes(found: Found[], earlier: Member[]): Member[] {
  const infixes = earlier.length > 0 ? earlierInfixes(found, earlier) : new Map([[found[0], '']]);
  const first =
    found.find((member) => infixes.get(member) === '') ?? found.find((member) => !infixes.has(member)) ?? found[0];
  const taken = new Set(earlier.map(({ infix }) => fold(infix)));
  return [first, ...found.filter((member) => member !== first)].map((member) => {
    const infix = infixes.get(member) ?? freeInfix(member.name, (other) => taken.has(other));
    taken.add(fold(infix));
    return { ...member, infix };
  });
}
