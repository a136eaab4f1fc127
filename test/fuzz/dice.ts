import { seededRandom } from '../../src/cli/samples/random.ts';

/** Seeded choices. */
export function diceOf(seed) {
  const random = seededRandom(Math.imul(seed, 0x2c1b3c6d));
  const below = (count) => Math.floor(random() * count);
  return {
    below,
    chance: (share) => random() < share,
    pick: (choices) => choices[below(choices.length)],
    /** Calls `change` once, or now and then a few times. */
    repeat(change) {
      do change();
      while (random() < 0.4);
    },
  };
}

const AROUND_POWERS = [7, 8, 15, 16, 24, 31, 32].flatMap((bits) => [2 ** bits - 1, 2 ** bits]);
const WHOLES = [0, 0, 1, 2, 3, 4, -1, -2, 1000, 4097, 2e7, 2 ** 28, -(2 ** 31), 2 ** 53, ...AROUND_POWERS];
const FLOATS = [
  NaN,
  NaN,
  Infinity,
  -Infinity,
  3.4e38,
  -3.4e38,
  1e19,
  1e9,
  1e-20,
  1e-44,
  1e300,
  1e-300,
  0,
  -1,
  0.5,
  100,
];

export const oddWhole = (dice, was) => (dice.chance(0.5) ? dice.pick(WHOLES) : dice.pick([was + 1, was - 1, was * 2]));
export const oddFloat = (dice) => dice.pick(FLOATS);
export const oddNumber = (dice, was) =>
  dice.chance(Number.isInteger(was) ? 0.7 : 0.1) ? oddWhole(dice, was) : oddFloat(dice);

const WORDS = [
  '',
  '__proto__',
  'constructor',
  'toString',
  '*',
  '.',
  '\0',
  '\n',
  '"',
  '%',
  '(',
  '[',
  '{',
  '\\',
  '\ud800',
];
export const oddText = (dice) =>
  dice.chance(0.1) ? dice.pick(['a', ' ', '1', 'a/']).repeat(70_000) : dice.pick(WORDS);

/** How many times something is repeated: often enough that work in the square of it shows. */
export const manyTimes = (dice, bytesEach) => Math.min(dice.pick([2, 2, 3, 50, 3000]), Math.ceil(1e6 / bytesEach));
