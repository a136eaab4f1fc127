import { manyTimes, oddNumber, oddText } from '../dice.ts';

/** It throws when it is made into text or a number. */
const UNPRINTABLE = { toString: 0 };

/** Every place for a value, grouped by its path without indices, so that long lists crowd nothing out. */
function listPlaces(holder, path = '', groups = new Map()) {
  for (const [key, value] of Object.entries(holder)) {
    const group = `${path}/${Array.isArray(holder) ? '' : key}`;
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group).push({ holder, key });
    if (typeof value === 'object' && value !== null) listPlaces(value, group, groups);
  }
  return groups;
}

function replacementOf(was, other, dice) {
  if (dice.chance(0.25))
    return dice.pick([undefined, undefined, null, [], {}, true, 'text', 1, -1, [null], [[]], UNPRINTABLE]);
  if (typeof was === 'number') return dice.chance(0.3) ? dice.below(12) : oddNumber(dice, was);
  if (dice.chance(0.4)) return structuredClone(other);
  if (Array.isArray(was))
    return Array.from({ length: manyTimes(dice, JSON.stringify(was).length) }, () => structuredClone(was)).flat();
  return typeof was === 'string' ? oddText(dice) : undefined;
}

export function mutateJson(bytes, dice) {
  const document = JSON.parse(bytes.toString());
  const groups = [...listPlaces(document).values()];
  dice.repeat(() => {
    const group = dice.pick(groups);
    const [{ holder, key }, other] = [dice.pick(group), dice.pick(group)];
    holder[key] = replacementOf(holder[key], other.holder[other.key], dice);
  });
  // JSON has no word for infinity, but this number parses as it.
  const text = JSON.stringify(document, (_, value) => (value === Infinity ? '1e999' : value));
  return Buffer.from(text.replaceAll('"1e999"', '1e999'));
}
