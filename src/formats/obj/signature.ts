/** Whether a file's first kilobytes are those of a Wavefront OBJ. */
export function isObj(start: Uint8Array): boolean {
  const text = new TextDecoder().decode(start.subarray(0, 65536));
  // ZBrush ends its files with a zero byte.
  return !text.slice(0, -3).includes('\0') && /^[ \t]*(v[tn]?[ \t]+[-+.\d]|mtllib[ \t])/m.test(text);
}
