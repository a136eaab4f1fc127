export const EXR_MAGIC = [0x76, 0x2f, 0x31, 0x01];

export const isExr = (bytes: Uint8Array): boolean => EXR_MAGIC.every((byte, at) => bytes[at] === byte);
