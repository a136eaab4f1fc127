const SCRATCH_BYTES = 2 ** 24;

/** Gives a copy of `bytes` that starts on an 8-byte boundary. */
export type Copier = (bytes: Uint8Array) => Uint8Array;

export const lastingCopy: Copier = (bytes) => new Uint8Array(bytes);

let scratch: ArrayBuffer | undefined;

/**
 * Its copies last only until this is called again. A mesh's arrays are needed just while it is read, and buffers of
 * their own would be most of a file's garbage.
 */
export function reuseScratch(): Copier {
  let used = 0;
  return (bytes) => {
    if (used + bytes.length > SCRATCH_BYTES) return lastingCopy(bytes);
    scratch ??= new ArrayBuffer(SCRATCH_BYTES);
    const copy = new Uint8Array(scratch, used, bytes.length);
    copy.set(bytes);
    used += Math.ceil(bytes.length / 8) * 8;
    return copy;
  };
}
