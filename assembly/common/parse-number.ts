const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
/** Below this, one more digit still fits. */
const ROOM_FOR_A_DIGIT: u64 = 100000000000000000;
const ROOM_FOR_FOUR_DIGITS: u64 = ROOM_FOR_A_DIGIT / 1000;

/**
 * Reads the decimal number at `start`, stores it as an f64 at `target`, and returns the address after it:
 * `start` itself where there is none. The text must end in a byte that is not part of a number. The result
 * is within two units of an f64's last place.
 */
export function parseNumber(start: usize, target: usize): usize {
  let at = start;
  const sign = load<u8>(at);
  if (sign === 0x2d || sign === 0x2b) at++;
  const firstDigit = at;
  let digits: u64 = 0;
  let exponent = 0;
  let digit = <u32>load<u8>(at) - 0x30;
  for (; digit < 10; digit = <u32>load<u8>(++at) - 0x30) {
    if (digits < ROOM_FOR_A_DIGIT) digits = digits * 10 + digit;
    else exponent++;
  }
  if (load<u8>(at) === 0x2e) {
    for (at++; digits < ROOM_FOR_FOUR_DIGITS; at += 4, exponent -= 4) {
      const four = load<u32>(at) ^ 0x30303030;
      if (((four + 0x06060606) | four) & 0xf0f0f0f0) break;
      const pairs = (four * 10 + (four >> 8)) & 0x00ff00ff;
      digits = digits * 10000 + ((pairs * (100 * 65536 + 1)) >> 16);
    }
    for (digit = <u32>load<u8>(at) - 0x30; digit < 10; digit = <u32>load<u8>(++at) - 0x30) {
      if (digits >= ROOM_FOR_A_DIGIT) continue;
      digits = digits * 10 + digit;
      exponent--;
    }
  }
  if (at === firstDigit) return start;

  if ((load<u8>(at) | 0x20) === 0x65) {
    const exponentSign = load<u8>(++at);
    if (exponentSign === 0x2d || exponentSign === 0x2b) at++;
    let power = 0;
    for (digit = <u32>load<u8>(at) - 0x30; digit < 10; digit = <u32>load<u8>(++at) - 0x30) {
      power = min(power * 10 + <i32>digit, 1000);
    }
    exponent += exponentSign === 0x2d ? -power : power;
  }

  let value = <f64>(<i64>digits);
  for (; exponent > 22; exponent -= 22) value *= 1e22;
  for (; exponent < -22; exponent += 22) value /= 1e22;
  if (exponent < 0) value /= load<f64>(POWERS_OF_TEN + ((<usize>-exponent) << 3));
  else value *= load<f64>(POWERS_OF_TEN + ((<usize>exponent) << 3));
  store<f64>(target, sign === 0x2d ? -value : value);
  return at;
}
