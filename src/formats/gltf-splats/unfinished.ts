import { unfinished } from '../splat-rows/unfinished.ts';

const BLOCK_FLOATS = 1024;
const PROBES = 32;

export interface StoredValues {
  name: string;
  values: Float32Array;
  /** Where they start in their buffer. */
  offset: number;
}

const blockOf = ({ length }: Float32Array): number => Math.min(BLOCK_FLOATS, Math.max(4, length >> 2));

/** Whether the block that ends at this share of the values is all zeros. */
function isZeroAt(values: Float32Array, share: number): boolean {
  const end = Math.max(blockOf(values), Math.round(share * values.length));
  return values.length > 0 && values.subarray(end - blockOf(values), end).every((value) => value === 0);
}

/**
 * No rotation is zero. Other values may be, above all harmonics, but a copy that stopped leaves zeros from the middle
 * of one attribute to the end of the last.
 */
export function refuseUnfinishedAttributes(attributes: StoredValues[]): void {
  const shares = Array.from({ length: PROBES }, (_, probe) => (probe + 1) / PROBES);
  const rotations = attributes.filter(({ name }) => name === 'ROTATION');
  if (rotations.some(({ values }) => shares.some((share) => isZeroAt(values, share)))) throw unfinished();
  const stored = attributes.toSorted((first, second) => first.offset - second.offset);
  const cut = stored.findLastIndex(({ values }) => !isZeroAt(values, 0) || !isZeroAt(values, 1));
  const { name, values } = stored[cut];
  const isLastHarmonic = cut === stored.length - 1 && /^SH_DEGREE_[1-3]/.test(name);
  if (values.length > BLOCK_FLOATS && isZeroAt(values, 1) && !isLastHarmonic) throw unfinished();
}
