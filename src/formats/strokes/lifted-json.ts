import { AssetError } from '../../core/errors.ts';
import { openTrailKernels } from '../../kernels/trail.ts';

const KEY = Buffer.from('"positions"');
/** What is left without the positions is a few dozen bytes a stroke. */
const MAX_REST_BYTES = 2 ** 28;

export interface LiftedJson {
  /** The document, with each `"positions": [numbers]` turned into `"$positions": n`. */
  text: string;
  /** The numbers of list n. */
  lists: Float32Array[];
}

/** Takes the lists of positions, which are nearly all of a stroke file, out of its JSON and parses them in a kernel. */
export function liftPositions(bytes: Buffer): LiftedJson {
  // A number takes at least two bytes as text, and four as a float.
  using arena = openTrailKernels(bytes.length * 3);
  const text = arena.allocate(Uint8Array, bytes.length + 1);
  text.set(bytes);
  text[bytes.length] = 0;
  const numbers = arena.allocate(Float32Array, bytes.length >> 1);
  const listEnd = arena.allocate(Uint32Array, 1);
  const rest: string[] = [];
  const starts = [0];
  let used = 0;
  let copied = 0;
  let restBytes = 0;

  function keepUpTo(end: number): void {
    restBytes += end - copied;
    if (restBytes > MAX_REST_BYTES) {
      throw new AssetError(
        'too-large',
        'It holds over 256 MB that is not stroke positions. Check that it is a drawing.',
      );
    }
    rest.push(bytes.toString('utf8', copied, end));
  }

  for (let key = bytes.indexOf(KEY); key >= 0; key = bytes.indexOf(KEY, Math.max(key + 1, copied))) {
    const afterKey = text.byteOffset + key + KEY.length;
    const count = arena.kernels.parseNumberList(afterKey, numbers.byteOffset + used * 4, listEnd.byteOffset);
    if (count < 0) continue;
    keepUpTo(key);
    rest.push(`"$positions":${starts.length - 1}`);
    used += count;
    starts.push(used);
    copied = listEnd[0] - text.byteOffset;
  }
  keepUpTo(bytes.length);
  const all = numbers.slice(0, used);
  return { text: rest.join(''), lists: starts.slice(1).map((end, list) => all.subarray(starts[list], end)) };
}
