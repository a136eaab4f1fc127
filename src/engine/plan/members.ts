import type { Holdings } from '../store/holdings.ts';
import { keepSeed } from '../store/ownership.ts';
import type { Asset, Member } from '../task/task.ts';

export const memberSeed = (first: Asset, { name }: Member): string => `${first.guidSeed}\0${name}`;

/** The further assets of an input. They are known only from the record or the task of its first. */
export function siblingsOf(first: Asset, members: Member[], holdings: Holdings): Asset[] {
  return members.slice(1).map((member) => {
    const sibling = {
      ...first,
      member,
      assetPath: first.assetPath + member.infix,
      guidSeed: memberSeed(first, member),
      steps: first.steps.map((step) => ({ ...step, settings: JSON.stringify(member.name) + step.settings })),
    };
    const record = holdings.get(sibling.assetPath);
    if (record) keepSeed(sibling, record);
    return sibling;
  });
}

/** The assets, each followed by the further members that its last good build found. */
export const withKnownSiblings = (assets: Asset[], holdings: Holdings): Asset[] =>
  assets.flatMap((asset) => [asset, ...siblingsOf(asset, holdings.get(asset.assetPath)?.members ?? [], holdings)]);
