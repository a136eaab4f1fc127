import { manyTimes, oddFloat, oddWhole } from '../dice.ts';

/** Headers hold most of what can go wrong, so half of the changes go near the start or the end. */
function placeIn(bytes, dice) {
  if (dice.chance(0.5)) return dice.below(bytes.length);
  const offset = dice.below(Math.min(bytes.length, dice.pick([20, 64, 400])));
  return dice.chance(0.85) ? offset : bytes.length - 1 - offset;
}

function overwrite(bytes, dice) {
  const at = placeIn(bytes, dice) & (dice.chance(0.7) ? ~3 : ~0);
  if (at + 4 > bytes.length) return;
  const whole = oddWhole(dice, bytes.readInt32LE(at));
  dice.pick([
    () => bytes.writeUInt8(bytes[at] ^ (1 << dice.below(8)), at),
    () => bytes.writeUInt8(whole & 255, at + dice.below(4)),
    () => bytes.writeUInt16LE(whole & 65535, at + dice.below(3)),
    () => bytes.writeInt32LE(whole | 0, at),
    () => bytes.writeInt32BE(whole | 0, at),
    () => bytes.writeFloatLE(oddFloat(dice), at),
    () => bytes.writeFloatLE(oddFloat(dice), at),
    () =>
      bytes.fill(
        Buffer.from(Float32Array.of(oddFloat(dice)).buffer),
        at,
        Math.min(bytes.length, at + 4 * dice.below(200)),
      ),
  ])();
}

/** Changes values, and keeps the length. */
export function mutateInPlace(original, dice) {
  const bytes = Buffer.from(original);
  dice.repeat(() => overwrite(bytes, dice));
  return bytes;
}

export function mutateBytes(bytes, dice) {
  if (dice.chance(0.85)) return mutateInPlace(bytes, dice);
  const start = placeIn(bytes, dice);
  const piece = bytes.subarray(start, start + 1 + dice.below(64));
  if (dice.chance(0.4)) return bytes.subarray(0, start);
  const copies = Array(dice.chance(0.5) ? 0 : manyTimes(dice, piece.length)).fill(piece);
  return Buffer.concat([bytes.subarray(0, start), ...copies, bytes.subarray(start + piece.length)]);
}
