import type { FileSearch } from '../../core/context.ts';

/** A question about the disk. Its paths, and those of its answer, are relative to the manifest. */
export type Query =
  | { ask: 'typeOf'; path: string }
  | { ask: 'findFiles'; path: string; search: FileSearch }
  | { ask: 'findGuid'; paths: string[]; guid: string }
  | { ask: 'findPackage'; path: string; guid: string }
  | { ask: 'findNamed'; path: string; names: string[]; isImage: boolean };

/** To `findGuid` and `findNamed`, a list of one is the file that was found out of reach. */
export type Answer = string | string[] | null;

export function describeChange(query: Query, before: Answer, after: Answer): string {
  const [had, has] = [before, after].map((answer) =>
    query.ask === 'typeOf' ? (answer ? [query.path] : []) : [answer ?? []].flat(),
  );
  const added = has.find((path) => !had.includes(path));
  if (added) return `${added} has turned up`;
  const gone = had.find((path) => !has.includes(path));
  return gone || Array.isArray(before) === Array.isArray(after)
    ? `${gone ?? had[0]} is gone`
    : 'the allowed folders changed';
}
