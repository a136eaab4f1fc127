import { manyTimes, oddNumber, oddText } from '../dice.ts';

const NUMBER = /(?<![\w.])-?\d[\d.]*(?:e[-+]?\d+)?(?![\w.])/g;
const WORD = /[A-Za-z_][\w.]*/g;
/** FileIDs, GUIDs and FBX ids. Swapping them makes cycles and repeated references. */
const IDENTIFIER = /\b(?:[\da-f]{32}|\d{4,19})\b/g;
const HEX_WORD = /(?<=[\da-f]{32})[\da-f]{8}/g;
const PUNCTUATION = /[-{}[\]:,"'/\\&*#\n ]/g;

/** Replaces one match or, now and then, every match that is the same. */
function replace(text, pattern, dice, replacementOf) {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text;
  const { 0: was, index } = dice.pick(matches);
  const replacement = String(replacementOf(was, dice.pick(matches)[0]));
  if (replacement.length < 40 && dice.chance(0.1))
    return text.replace(pattern, (each) => (each === was ? replacement : each));
  return text.slice(0, index) + replacement + text.slice(index + was.length);
}

function changeLines(text, dice) {
  const lines = text.split(dice.chance(0.3) ? /(?=^--- |^\t\w)/m : /(?<=\n)/);
  const start = dice.below(lines.length);
  const block = lines.splice(start, dice.pick([1, 1, 1, 2, 4, 12])).join('');
  if (dice.chance(0.3)) lines.splice(dice.below(lines.length), 0, block);
  else if (dice.chance(0.5)) lines.splice(start, 0, block.repeat(manyTimes(dice, block.length)));
  return lines.join('');
}

const changeNumber = (text, dice) => replace(text, NUMBER, dice, (was) => oddNumber(dice, Number(was)));

const CHANGES = [
  changeNumber,
  changeNumber,
  changeNumber,
  changeLines,
  changeLines,
  (text, dice) => replace(text, IDENTIFIER, dice, (_, other) => other),
  (text, dice) => replace(text, IDENTIFIER, dice, (_, other) => other),
  (text, dice) => replace(text, WORD, dice, (_, other) => (dice.chance(0.5) ? other : oddText(dice))),
  (text, dice) => replace(text, HEX_WORD, dice, () => dice.pick(['0000c07f', '0000807f', 'ffff7f7f', 'ffffffff'])),
  (text, dice) => replace(text, PUNCTUATION, dice, (was, other) => dice.pick(['', other, was.repeat(50_000)])),
  (text, dice) => (dice.chance(0.3) ? text.slice(0, dice.below(text.length)) : changeNumber(text, dice)),
];

export function mutateText(bytes, dice) {
  let text = bytes.toString('latin1');
  dice.repeat(() => {
    text = dice.pick(CHANGES)(text, dice);
  });
  return Buffer.from(text, 'latin1');
}
