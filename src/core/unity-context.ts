import { loadXxhash } from './native.ts';

/** A text file that a whole Unity project holds once, such as a shader. */
export interface SharedFile {
  /** Its file name, which no other shared file has. */
  name: string;
  guid: string;
  text: string;
  /** The text of its `.meta`, which holds the `signatureOf` the file. */
  meta: string;
}

/** Git and editors change line ends, which is no edit. */
export const plainText = (text: string): string => text.replaceAll('\r', '').trim();

/** Tells any later run, from any folder, whether someone has edited the file. */
export const signatureOf = (text: string): string => `vrkiln-${loadXxhash().xxh32(plainText(text)).toString(16)}`;

/** What an output needs to take its place in a Unity project. */
export interface UnityContext {
  /** The GUID of a file inside a `.unitypackage`. An import replaces what holds it, so it need not be free. */
  packedGuid(suffix: string): string;
  /** The same in every project, so that every package and folder agrees on it. */
  sharedGuid(name: string): string;
  /** Has the project hold this file, unless it does already. */
  share(file: SharedFile): void;
}
