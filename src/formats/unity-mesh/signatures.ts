const startOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 4));

export const isUnityModel = (bytes: Uint8Array): boolean => startOf(bytes) === 'UNMO';

export const isUnityMesh = (bytes: Uint8Array): boolean => startOf(bytes).startsWith('UNM') && !isUnityModel(bytes);

/** Unity's YAML with a Mesh, and with no GameObject or prefab instance to make it a prefab or a scene. */
export function isMeshAsset(bytes: Buffer): boolean {
  const has = (classId: number): boolean => bytes.includes(`\n--- !u!${classId} `);
  return bytes.subarray(0, 8).includes('%YAML') && has(43) && !has(1) && !has(1001);
}
