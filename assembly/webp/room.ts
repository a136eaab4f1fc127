// Memory for codes and for the small images that steer decoding, and whether anything has gone wrong.

let next: usize = 0;
let end: usize = 0;
let failed = false;

export function startRoom(room: usize, bytes: u32): void {
  next = room;
  end = room + bytes;
  failed = false;
}

export function fail(): void {
  failed = true;
}

export function hasFailed(): bool {
  return failed;
}

/** Fails where there is no room. */
export function reserve(bytes: u32): usize {
  const start = next;
  if (bytes > u32(end - next)) fail();
  else next += bytes + (-bytes & 3);
  return start;
}
