import { homedir } from 'node:os';

const SLASH = String.raw`[\\/]+`;
/** Where a path can start within a text, and the way up or the root that it may start with. */
const [START, LEAD] = [String.raw`(?<![^\s"'(=])`, String.raw`(?:(?:\.\.${SLASH})+|(?:[a-z]:)?${SLASH})`];

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The way to this user's home folder from anywhere, or to anyone's in the usual places, as a texture's path may hold. */
function homePattern(segments: string[]): RegExp {
  const tails = segments.map((_, from) => segments.slice(from).join(SLASH));
  const anyones = String.raw`(?:[^\s\\/]+${SLASH}){0,2}(?:home|users)${SLASH}[^\\/"\n]+(?=${SLASH})`;
  const bare = tails.slice(0, -1).map((tail) => `|${tail}`);
  return new RegExp(
    `${START}(?:${LEAD}(?:${[...tails, anyones].join('|')})${bare.join('')})(?![\\p{L}\\p{N}_-])`,
    'giu',
  );
}

/**
 * JSON with `~` for each home folder, since a page in a project gets shared with it. The paths of outputs are
 * relative to the page, and stay as they are.
 */
export function withoutHomeFolders(data: unknown): string {
  const text = JSON.stringify(data);
  const segments = homedir()
    .replace(/^[a-z]:/i, '')
    .split(/[\\/]/)
    .filter(Boolean)
    .map(escaped);
  const names = ['home', 'users', ...segments.slice(-1)];
  if (!new RegExp(String.raw`[\\/](?:${names.join('|')})`, 'i').test(text)) return text;
  const pattern = homePattern(segments);
  return JSON.stringify(data, (key, value) =>
    typeof value === 'string' && key !== 'path' ? value.replace(pattern, '~') : value,
  );
}
