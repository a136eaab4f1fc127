import { distance } from 'fastest-levenshtein';

/** The candidates that `name` most resembles, nearest first. */
export function nearNames(name: string, candidates: Iterable<string>, most = 5): string[] {
  const wanted = name.toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, edits: distance(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

const LEAST_ABBREVIATION = 3;

/** A slip changes a letter, or about a third of them at most. A name may also be cut short, or run on. */
function isSlipFor(typed: string, right: string): boolean {
  const [shorter, longer] = [typed, right].sort((a, b) => a.length - b.length);
  if (shorter.length >= LEAST_ABBREVIATION && (longer.startsWith(shorter) || longer.endsWith(shorter))) return true;
  const edits = distance(typed, right);
  const isSwap = edits === 2 && [...typed].sort().join() === [...right].sort().join();
  return isSwap || (edits < longer.length && edits <= Math.max(1, Math.round(longer.length / 3)));
}

/** The candidate that `name` is probably a misspelling of, if any. */
export function likelyName(name: string, candidates: string[]): string | undefined {
  // Options of one output start alike, as `png.width` and `png.style` do, and that is no likeness.
  const group = name.slice(0, name.lastIndexOf('.') + 1);
  const own = (text: string, other: string): string =>
    (other.startsWith(group) ? text.slice(group.length) : text).toLowerCase();
  return nearNames(name, candidates, Infinity).find((right) => isSlipFor(own(name, right), own(right, right)));
}
