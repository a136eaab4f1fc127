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
