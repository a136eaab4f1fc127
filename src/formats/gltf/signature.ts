/** GLB and VRM by their magic, and `.gltf` by the property that every one has. */
export function isGltf(bytes: Buffer): boolean {
  const start = bytes.toString('utf8', 0, 256);
  return start.startsWith('glTF') || (start.trimStart().startsWith('{') && bytes.includes('"asset"'));
}
