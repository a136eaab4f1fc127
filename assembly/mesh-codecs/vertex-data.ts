// The vertex data of a Unity Mesh asset: hex digits, which hold interleaved channels.

/** Sixteen digits as eight bytes, each in a 16-bit lane. */
function digitPairs(digits: v128): v128 {
  const nibbles = i8x16.add(
    v128.and(digits, i8x16.splat(15)),
    v128.and(i8x16.gt_s(digits, i8x16.splat(57)), i8x16.splat(9)),
  );
  return v128.and(v128.or(i16x8.shl(nibbles, 4), i16x8.shr_u(nibbles, 8)), i16x8.splat(255));
}

function areDigits(digits: v128): v128 {
  return v128.or(
    i8x16.lt_u(i8x16.sub(digits, i8x16.splat(48)), i8x16.splat(10)),
    i8x16.lt_u(i8x16.sub(v128.or(digits, i8x16.splat(32)), i8x16.splat(97)), i8x16.splat(6)),
  );
}

/** Decodes in place, and returns whether all were hex digits. `length` is a multiple of 32. */
export function decodeHex(digits: usize, length: usize): bool {
  let valid = i8x16.splat(-1);
  for (let at: usize = 0; at < length; at += 32) {
    const front = v128.load(digits + at);
    const back = v128.load(digits + at, 16);
    valid = v128.and(valid, v128.and(inline.always(areDigits(front)), inline.always(areDigits(back))));
    v128.store(
      digits + at / 2,
      i8x16.narrow_i16x8_u(inline.always(digitPairs(front)), inline.always(digitPairs(back))),
    );
  }
  return i8x16.all_true(valid);
}

function halfToFloat(half: u32): f32 {
  const magnitude = half & 0x7fff;
  // Multiplying by 2^112 moves the exponent's bias, and gets subnormal values right too.
  const value =
    magnitude >= 0x7c00 ? f32.POSITIVE_INFINITY : reinterpret<f32>(magnitude << 13) * reinterpret<f32>(0x77800000);
  return half & 0x8000 ? -value : value;
}

/** `format` is Unity's VertexAttributeFormat. */
function readComponent(attribute: usize, component: usize, format: u32): f32 {
  switch (format) {
    case 0:
      return load<f32>(attribute + component * 4);
    case 1:
      return halfToFloat(load<u16>(attribute + component * 2));
    case 2:
      return <f32>load<u8>(attribute + component) / 255;
    case 3:
      return max<f32>(<f32>load<i8>(attribute + component) / 127, -1);
    case 4:
      return <f32>load<u16>(attribute + component * 2) / 65535;
    case 5:
      return max<f32>(<f32>load<i16>(attribute + component * 2) / 32767, -1);
    case 6:
      return <f32>load<u8>(attribute + component);
    case 7:
      return <f32>load<i8>(attribute + component);
    case 8:
      return <f32>load<u16>(attribute + component * 2);
    case 9:
      return <f32>load<i16>(attribute + component * 2);
    default:
      return <f32>load<i32>(attribute + component * 4);
  }
}

/** One channel as `width` floats a vertex. Components past its `dimension` become 0. */
export function readChannel(
  attribute: usize,
  stride: usize,
  vertices: usize,
  format: u32,
  dimension: usize,
  floats: usize,
  width: usize,
): void {
  const end = floats + vertices * width * 4;
  if (format === 0 && dimension >= width) {
    for (; floats < end; floats += width * 4, attribute += stride) v128.store(floats, v128.load(attribute));
    return;
  }
  for (; floats < end; attribute += stride) {
    for (let component: usize = 0; component < width; component++, floats += 4) {
      store<f32>(floats, component < dimension ? readComponent(attribute, component, format) : 0);
    }
  }
}
