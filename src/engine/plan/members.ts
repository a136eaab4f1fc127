import type { Holdings } from '../store/holdings.ts';
import type { Asset, Member } from '../task/task.ts';

/** The further assets of an input. They are known only from the record or the task of its first. */
export function siblingsOf(first: Asset, members: Member[] = []): Asset[] {
  return members.slice(1).map((member) => ({
    ...first,
    member,
    assetPath: first.assetPath + member.infix,
    guidSeed: `${first.guidSeed}\0${member.name}`,
    steps: first.steps.map((step) => ({ ...step, settings: JSON.stringify(member.name) + step.settings })),
  }));
}

/** The assets, each followed by the further members that its last good build found. */
export const withKnownSiblings = (assets: Asset[], holdings: Holdings): Asset[] =>
  assets.flatMap((asset) => [asset, ...siblingsOf(asset, holdings.get(asset.assetPath)?.members)]);
