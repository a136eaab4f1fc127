import { join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { KindName } from '../../core/descriptors.ts';
import { AssetError } from '../../core/errors.ts';
import type { Options } from '../../core/options.ts';
import { fold, portablePath, withForwardSlashes } from '../../core/paths.ts';
import { inputsInside } from '../../files/inputs-inside.ts';
import { kinds } from '../catalog.ts';
import { type Found, withInfixes } from './member-names.ts';
import type { Member } from './task.ts';

const MOST_MEMBERS = 1000;

/** What is needed to open an input. */
export interface Input {
  path: string;
  kind: KindName;
  options: Options;
}

const pathOf = (input: Input, file: string | undefined): string => (file ? join(input.path, file) : input.path);

async function partsOf(input: Input, file: string | undefined, context: ReadContext): Promise<Found[]> {
  const { parts } = await kinds[input.kind].body();
  const names = (await parts?.(pathOf(input, file), input.options, context)) ?? [];
  if (names.length > 1) return names.map((part) => ({ name: file ? `${file}/${part}` : part, file, part }));
  return file ? [{ name: file, file }] : [];
}

async function findMembers(input: Input, context: ReadContext): Promise<Found[]> {
  const inside = inputsInside(input.path, input.kind, context);
  if (!inside) return partsOf(input, undefined, context);
  const found: Found[] = [];
  for (const file of inside.map((path) => portablePath(input.path, path))) {
    // A damaged file is one member, which fails alone when it is loaded.
    found.push(...(await partsOf(input, file, context).catch(() => [{ name: file, file }])));
  }
  return found;
}

/** The assets of an archive, or of a file that holds several. Empty for a plain input. */
export async function listMembers(input: Input, earlier: Member[], context: ReadContext): Promise<Member[]> {
  const found = await findMembers(input, context);
  if (found.length > MOST_MEMBERS) {
    throw new AssetError('too-large', `It holds ${found.length} assets, and the limit is ${MOST_MEMBERS}. Split it.`);
  }
  return found.length > 0 ? withInfixes(found, earlier) : [];
}

export async function loadMember(input: Input, member: Found | undefined, context: ReadContext): Promise<unknown> {
  const { load } = await kinds[input.kind].body();
  return load(pathOf(input, member?.file), input.options, context, member?.part);
}

/** For a command that shows one asset: the member that `wanted` names, wholly or by its end, or else the first. */
export async function loadOne(
  input: Input,
  wanted: string | undefined,
  context: ReadContext,
): Promise<{ source: unknown; member?: string; members: string[] }> {
  const found = await findMembers(input, context);
  const members = found.map(({ name }) => name);
  const matching = (test: (name: string) => boolean): Found | undefined => found.find(({ name }) => test(fold(name)));
  const sought = fold(withForwardSlashes(wanted ?? ''));
  const member = wanted ? (matching((name) => name === sought) ?? matching((name) => name.endsWith(sought))) : found[0];
  if (wanted && !member) {
    const choices = members.length > 0 ? `It holds ${members.join(', ')}.` : 'It is one asset.';
    throw new AssetError('no-such-member', `It has no member "${wanted}". ${choices}`);
  }
  if (!wanted && members.length > 1) {
    context.warn('several-members', `This is ${members[0]}. --member chooses among ${members.join(', ')}.`);
  }
  return { source: await loadMember(input, member, context), member: member?.name, members };
}
