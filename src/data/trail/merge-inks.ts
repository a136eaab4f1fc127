import type { Rgb } from './drawing.ts';

export interface Ink {
  color: Rgb;
  radius: number;
  /** How many segments have it. */
  uses: number;
}

/** Doubling the width counts as much as a change of about 50 in 255 in one channel. */
const WIDTH_WEIGHT = 0.3;

interface Member {
  index: number;
  uses: number;
  /** Red, green, blue and the weighted logarithm of the radius. */
  traits: number[];
}

interface Cluster {
  members: Member[];
  uses: number;
  mean: number[];
  /** The trait with the largest squared error, and that error. */
  widest: number;
  error: number;
}

function clusterOf(members: Member[]): Cluster {
  const total = (value: (member: Member) => number): number =>
    members.reduce((sum, member) => sum + member.uses * value(member), 0);
  const uses = total(() => 1);
  const mean = members[0].traits.map((_, trait) => total(({ traits }) => traits[trait]) / uses);
  const errors = mean.map((middle, trait) => total(({ traits }) => (traits[trait] - middle) ** 2));
  const error = Math.max(...errors);
  return { members, uses, mean, widest: errors.indexOf(error), error };
}

/** Splits the cluster with the largest error at its mean, until there are `most`. */
function divide(members: Member[], most: number): Cluster[] {
  const clusters = [clusterOf(members)];
  while (clusters.length < most) {
    const worst = clusters.reduce((found, cluster) => (cluster.error > found.error ? cluster : found));
    const isLow = ({ traits }: Member): boolean => traits[worst.widest] < worst.mean[worst.widest];
    const halves = [worst.members.filter(isLow), worst.members.filter((member) => !isLow(member))];
    if (halves.some((half) => half.length === 0)) break;
    clusters.splice(clusters.indexOf(worst), 1, ...halves.map(clusterOf));
  }
  return clusters.sort((first, second) => first.members[0].index - second.members[0].index);
}

/** At most `most` inks that stand for the given ones, and the index of each one's stand-in. */
export function mergeInks(inks: Ink[], most: number): { merged: Ink[]; mergedOf: Uint32Array } {
  const mergedOf = Uint32Array.from(inks.keys());
  if (inks.length <= most) return { merged: inks, mergedOf };
  const members = inks.map(({ color, radius, uses }, index) => ({
    index,
    uses,
    traits: [...color, Math.log(radius || Number.MIN_VALUE) * WIDTH_WEIGHT],
  }));
  const merged = divide(members, most).map(
    ({ members: inside, uses, mean: [red, green, blue, size] }, cluster): Ink => {
      for (const { index } of inside) mergedOf[index] = cluster;
      return { color: [red, green, blue], radius: Math.exp(size / WIDTH_WEIGHT), uses };
    },
  );
  return { merged, mergedOf };
}
