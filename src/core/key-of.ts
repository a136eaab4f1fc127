const keys = new WeakMap<object, number>();
let made = 0;

/** A number for this very object, to tell it from others in a key of `context.once`. */
export function keyOf(thing: object): number {
  if (!keys.has(thing)) keys.set(thing, ++made);
  return keys.get(thing) as number;
}
