/**
 * Unpacks TGA's run-length packets until `outputBytes` are filled. Returns false if the input ends first.
 * `output` needs 512 spare bytes, since the last packet may run past the picture.
 */
export function expandRuns(input: usize, inputBytes: u32, output: usize, outputBytes: u32, pixelBytes: u32): bool {
  const inputEnd = input + inputBytes;
  const outputEnd = output + outputBytes;
  while (output < outputEnd) {
    if (input >= inputEnd) return false;
    const header = <u32>load<u8>(input++);
    const bytes = ((header & 127) + 1) * pixelBytes;
    if (header & 128) {
      const pixel = load<u32>(input);
      for (let at: u32 = 0; at < bytes; at += pixelBytes) store<u32>(output + at, pixel);
      input += pixelBytes;
    } else {
      for (let at: u32 = 0; at < bytes; at += 16) v128.store(output + at, v128.load(input + at));
      input += bytes;
    }
    output += bytes;
  }
  return input <= inputEnd;
}
