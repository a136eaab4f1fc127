type Listener = (what: string, bytes: number) => void;

let listener: Listener | undefined;

/**
 * Call this as soon as a header tells how large something is, and before allocating it. If the memory budget has no
 * room, the task is ended here and starts again when it has. The largest figure given for each `what` counts.
 */
export function expectMemory(what: string, bytes: number): void {
  listener?.(what, bytes);
}

/** A thread runs one task at a time, so this holds for that task. */
export function onExpectMemory(next: Listener | undefined): void {
  listener = next;
}
