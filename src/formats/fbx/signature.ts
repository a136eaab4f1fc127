export const BINARY_SIGNATURE = 'Kaydara FBX Binary  \0\x1a';

const startOf = (bytes: Uint8Array, length: number): string =>
  Buffer.from(bytes.subarray(0, length)).toString('latin1');

export function isBinaryFbx(start: Uint8Array): boolean {
  return startOf(start, BINARY_SIGNATURE.length).startsWith('Kaydara FBX Binary');
}

/** Whether a file's first kilobytes are those of an FBX, binary or ASCII. */
export function isFbx(start: Uint8Array): boolean {
  return isBinaryFbx(start) || /^\W*; *FBX \d|FBXHeaderExtension *:/.test(startOf(start, 4096));
}
