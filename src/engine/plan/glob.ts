// Glob libraries compile to regular expressions, which backtrack: `*a*a*a*a*a*b` never ends on a long run of a's.
// Here each piece maps all the places that a match has reached to the next ones, so no place is visited twice.

import { UsageError } from '../../core/errors.ts';
import { fold } from '../../core/paths.ts';

const MAX_GLOB_LENGTH = 32_000;
const MAX_BRACE_DEPTH = 32;

/** Places are offsets into the path, in rising order. */
type Piece = (path: string, places: number[]) => number[];

const NAMED_CLASSES: Record<string, string> = {
  alnum: 'a-z0-9',
  alpha: 'a-z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  punct: '!-\\/:-@\\[-`{-~',
  space: '\\s',
  upper: 'a-z',
  word: '\\w',
  xdigit: '0-9a-f',
};
const TOKEN =
  /\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|(?!\[:\w+:\])[^\]/]){0,255}\]|\{(?:\d+\.\.\d+|[a-z]\.\.[a-z])\}|[^*?[{},/]+|./gs;

const literal =
  (text: string): Piece =>
  (path, places) =>
    places.filter((at) => path.startsWith(text, at)).map((at) => at + text.length);

/** `pattern` is sticky, and matches one character. */
const character =
  (pattern: RegExp): Piece =>
  (path, places) =>
    places.flatMap((at) => {
      pattern.lastIndex = at;
      return path[at] !== '/' && pattern.test(path) ? pattern.lastIndex : [];
    });

const anyOf =
  (pieces: Piece[]): Piece =>
  (path, places) =>
    [...new Set(pieces.flatMap((piece) => piece(path, places)))].sort((a, b) => a - b);

const inTurn =
  (pieces: Piece[]): Piece =>
  (path, start) => {
    let places = start;
    for (let next = 0; next < pieces.length && places.length > 0; next++) places = pieces[next](path, places);
    return places;
  };

const stretch =
  (crossesFolders: boolean): Piece =>
  (path, places) => {
    const reached: number[] = [];
    for (const start of places) {
      if (start <= (reached.at(-1) ?? -1)) continue;
      const slash = crossesFolders ? -1 : path.indexOf('/', start);
      for (let at = start; at <= (slash < 0 ? path.length : slash); at++) reached.push(at);
    }
    return reached;
  };

const [NOTHING, SLASH, NAME, ANYTHING] = [literal(''), literal('/'), stretch(false), stretch(true)];

/** Brackets are common in file names, so a class also matches its own text. */
function classOf(token: string): Piece {
  const [, not, members] = /^\[([!^]?)(.*)\]$/s.exec(token) as string[];
  const source = members.replace(/\[:(\w+):\]|[\\[\]^]/g, (mark, name) =>
    name ? (NAMED_CLASSES[name] ?? '') : `\\${mark}`,
  );
  try {
    return anyOf([literal(token), character(new RegExp(`[${not && '^'}${source}]`, 'uy'))]);
  } catch {
    return literal(token);
  }
}

function rangeOf(token: string): Piece {
  const [first, last] = token.slice(1, -1).split('..');
  if (!/\d/.test(first)) return classOf(`[${[first, last].sort().join('-')}]`);
  const [least, most] = [Number(first), Number(last)].sort((a, b) => a - b);
  const digits =
    (length: number): Piece =>
    (path, places) =>
      places.flatMap((at) => {
        const text = path.slice(at, at + length);
        return text.length === length && /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most
          ? at + length
          : [];
      });
  return anyOf(
    Array.from({ length: Math.min(15, Math.max(first.length, last.length)) }, (_, index) => digits(index + 1)),
  );
}

function pieceOf(token: string): Piece {
  if (token[0] === '*') return NAME;
  if (token === '?') return character(/./suy);
  if (token.length > 2 && token[0] === '[') return classOf(token);
  return token.length > 1 && token[0] === '{' ? rangeOf(token) : literal(token);
}

/** For each brace that opens a choice, the positions of its commas and of its end. Any other is plain text. */
function findChoices(tokens: string[]): Map<number, number[]> {
  const choices = new Map<number, number[]>();
  const open: number[][] = [];
  for (const [at, token] of tokens.entries()) {
    if (token === '{') open.push([at]);
    else if (token === ',') open.at(-1)?.push(at);
    else if (token === '}') {
      const [start, ...commas] = open.pop() ?? [];
      if (commas.length > 0 && open.length < MAX_BRACE_DEPTH) choices.set(start, [...commas, at]);
    }
  }
  return choices;
}

function parse(tokens: string[], choices: Map<number, number[]>, start: number, end: number): Piece {
  const pieces: Piece[] = [];
  const isGlobstar = (at: number): boolean =>
    at < end &&
    tokens[at] === '**' &&
    (at === start || tokens[at - 1] === '/') &&
    (at + 1 === end || tokens[at + 1] === '/');
  for (let at = start; at < end; at++) {
    const ends = choices.get(at);
    if (ends) {
      const starts = [at, ...ends];
      pieces.push(anyOf(ends.map((stop, index) => parse(tokens, choices, starts[index] + 1, stop))));
      at = starts[ends.length];
    } else if (tokens[at] === '/' && at + 2 === end && isGlobstar(at + 1)) {
      pieces.push(anyOf([NOTHING, inTurn([SLASH, ANYTHING])]));
      at++;
    } else if (isGlobstar(at)) pieces.push(++at < end ? anyOf([NOTHING, inTurn([ANYTHING, SLASH])]) : ANYTHING);
    else pieces.push(pieceOf(tokens[at]));
  }
  return inTurn(pieces);
}

/** Tests paths with forward slashes, whatever their letter case. Parentheses mean nothing special. */
export function compileGlob(glob: string): (path: string) => boolean {
  if (glob.length > MAX_GLOB_LENGTH) {
    throw new UsageError(
      `"${glob.slice(0, 40)}..." is over ${MAX_GLOB_LENGTH} characters long. Make it a list of patterns.`,
    );
  }
  const tokens = fold(glob).match(TOKEN) ?? [];
  const whole = parse(tokens, findChoices(tokens), 0, tokens.length);
  return (path) => {
    const folded = fold(path);
    return whole(folded, [0]).at(-1) === folded.length;
  };
}
