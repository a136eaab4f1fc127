const startOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 4));

export const isUnityModel = (bytes: Uint8Array): boolean => startOf(bytes) === 'UNMO';

export const isUnityMesh = (bytes: Uint8Array): boolean => startOf(bytes).startsWith('UNM') && !isUnityModel(bytes);
