const startOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.subarray(0, 80));

const isUnityYaml = (start: Uint8Array): boolean => /^%YAML [\d.]+\s+%TAG !u! /.test(startOf(start));

/** A binary file's header holds the version of the editor that wrote it. */
export const isBinarySerialized = (start: Uint8Array): boolean =>
  start[0] === 0 && /\0\d+\.\d+\.\d+[abfpx]\d/.test(startOf(start));

/** A scene or a prefab, or a binary file that may be one. */
export function isUnityHierarchy(bytes: Buffer): boolean {
  if (!isUnityYaml(bytes)) return isBinarySerialized(bytes);
  return bytes.includes('\n--- !u!1 &') || bytes.includes('\n--- !u!1001 &');
}
