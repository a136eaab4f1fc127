import type { ReadContext } from '../core/context.ts';
import type { KindName } from '../core/descriptors.ts';

/** Enough for a glTF's list of extensions, which may follow its accessors and nodes. */
export const HEAD_BYTES = 2 ** 18;

/** How a format is known. It is loaded at start-up, so it imports nothing large. */
export interface Format {
  /** As messages list it. */
  name: string;
  /** The kinds that take it. The first does so unless the user says otherwise. */
  kinds: KindName[];
  /** Lower case, with the dot. They decide only where the content does not. */
  extensions: string[];
  /**
   * Whether a search for inputs takes every file with such an extension (the default), only those whose content
   * matches, or none, since most are parts of something else.
   */
  listed?: 'by-content' | 'never';
  /** Whether a file that starts with `head` surely has this format. It holds `HEAD_BYTES`, or more, or all. */
  matches(head: Buffer, extension: string): boolean;
  /** A looser test, for a file that is known to be of this kind and that no format matches. */
  admits?(head: Buffer): boolean;
  /** For a format that may be a folder: the files that mark it, and which of its folders are read too. */
  folder?: { markers: string[]; pieces?: RegExp };
}

export interface Input {
  path: string;
  /** Empty for a folder. Models and drawings are read whole before their format is told, so there it is all. */
  head: Buffer;
}

export interface ReadableFormat<Data, Options = void> extends Format {
  /** It imports the format's code on first use. */
  read(input: Input, context: ReadContext, options: Options): Promise<Data>;
}

export const startsWith = (head: Buffer, magic: string): boolean => head.toString('latin1', 0, magic.length) === magic;

/** The head as text for a pattern, less any byte order mark. */
export const textOf = (head: Buffer): string =>
  head.toString('latin1', startsWith(head, '\xef\xbb\xbf') ? 3 : 0, HEAD_BYTES);

const opensWith = (head: Buffer, pattern: RegExp): boolean => pattern.test(textOf(head.subarray(0, 4096)));

/** A binary file may start with a brace too, but does not go on as text. */
export const isJsonObject = (head: Buffer): boolean =>
  opensWith(head, /^\s*\{/) && head.subarray(0, 512).every((byte) => byte >= 9);

export const isYaml = (head: Buffer): boolean => opensWith(head, /^%YAML/);

export const hasJsonKey = (head: Buffer, ...keys: string[]): boolean =>
  isJsonObject(head) && new RegExp(`"(${keys.join('|')})"\\s*:`).test(textOf(head));

/** Whether Unity's YAML holds an object of one of these classes. */
export const hasUnityClass = (head: Buffer, ...classIds: number[]): boolean =>
  isYaml(head) && classIds.some((classId) => head.includes(`\n--- !u!${classId} `));
