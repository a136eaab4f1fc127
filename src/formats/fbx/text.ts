const SLOTS = 1024;
const LONGEST_REMEMBERED = 32;

/** Files repeat a few hundred names, and finding one here costs a fraction of decoding and hashing it anew. */
const recent = Array.from({ length: SLOTS }, () => '');

/** Whether the bytes are those of an ASCII text. */
export function spells(bytes: Buffer, start: number, end: number, text: string): boolean {
  if (end - start !== text.length) return false;
  for (let at = start; at < end; at++) if (bytes[at] !== text.charCodeAt(at - start)) return false;
  return true;
}

export function textAt(bytes: Buffer, start: number, end: number, encoding: BufferEncoding): string {
  const length = end - start;
  if (length === 0 || length > LONGEST_REMEMBERED) return bytes.toString(encoding, start, end);
  const slot = (length * 131 + bytes[start] * 37 + bytes[start + (length >> 1)] * 11 + bytes[end - 1]) % SLOTS;
  if (spells(bytes, start, end, recent[slot])) return recent[slot];
  const text = bytes.toString(encoding, start, end);
  // Other text differs with the encoding.
  if (!/[^ -~]/.test(text)) recent[slot] = text;
  return text;
}
