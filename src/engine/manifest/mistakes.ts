import * as z from 'zod/mini';
import { likelyName } from '../../core/near-names.ts';

export type KeyPath = PropertyKey[];

export interface Mistake {
  path: KeyPath;
  message: string;
  /** The key itself is wrong, not its value. */
  inKey?: boolean;
}

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a map of keys and values',
  record: 'a map of keys and values',
  string: 'text',
  tuple: 'a list',
};

export function suggest(wrong: string, names: string[]): string {
  if (names.length === 0) return 'There are no options here.';
  const likely = likelyName(wrong, names);
  return `${likely ? `Did you mean "${likely}"? ` : ''}The choices are ${names.join(', ')}.`;
}

function found(input: unknown, expected: string): string {
  if (input === undefined) return 'it is missing';
  if (input === null) return 'it is empty (quote a value that starts with #)';
  if (typeof input === 'object') return `it is ${Array.isArray(input) ? 'a list' : 'a map'}`;
  return `it is ${JSON.stringify(input)}${expected === 'string' ? ' (quote it)' : ''}`;
}

/** Words zod's issues. It is zod's hook, because only here is the failing schema at hand. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `should be ${TYPE_NAMES[issue.expected] ?? issue.expected}, but ${found(issue.input, issue.expected)}.`;
    case 'invalid_value':
      return `cannot be ${JSON.stringify(issue.input)}. ${suggest(String(issue.input), issue.values.map(String))}`;
    case 'too_small':
    case 'too_big': {
      const [limit, inclusive, exclusive] =
        issue.code === 'too_small' ? [issue.minimum, 'at least', 'above'] : [issue.maximum, 'at most', 'below'];
      if (issue.origin === 'string') return 'cannot be empty.';
      if (issue.origin === 'array') return `should have ${inclusive} ${limit} ${limit === 1 ? 'entry' : 'entries'}.`;
      return `should be ${issue.inclusive ? inclusive : exclusive} ${limit}, but it is ${issue.input}.`;
    }
    case 'unrecognized_keys':
      // `explain` makes one mistake of each key, and needs the right ones.
      return Object.keys((issue.inst as unknown as z.ZodMiniObject).shape).join(' ');
    default:
      return 'is not valid.';
  }
}

/** Whether a union's branch failed only because the value is another sort of thing altogether. */
function isOtherSort([first]: Issue[]): boolean {
  if (first.path.length > 0) return false;
  if (first.code === 'invalid_union') return first.errors.every(isOtherSort);
  return first.code === 'invalid_type' || (first.code === 'invalid_value' && typeof first.input !== 'string');
}

function explain(issue: Issue, parent: KeyPath): Mistake[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(' ').filter(Boolean);
    return issue.keys.map((key) => ({
      path: [...path, key],
      inKey: true,
      message: `is not a known key. ${suggest(key, known)}`,
    }));
  }
  if (issue.code !== 'invalid_union' || issue.errors.length === 0 || issue.message !== 'is not valid.') {
    return [{ path, message: issue.message }];
  }
  const likely = issue.errors.filter((branch) => !isOtherSort(branch)).sort((a, b) => a.length - b.length);
  return (likely[0] ?? issue.errors[0]).flatMap((inner) => explain(inner, path));
}

export function check<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  path: KeyPath,
): { value: z.output<Schema>; mistakes: Mistake[] } {
  const { data, error } = z.safeParse(schema, value, { error: describe, reportInput: true, jitless: true });
  return { value: data as z.output<Schema>, mistakes: error?.issues.flatMap((issue) => explain(issue, path)) ?? [] };
}
