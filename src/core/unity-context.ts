/** A text file that a whole Unity project holds once, such as a shader. */
export interface SharedFile {
  /** Its file name, which no other shared file has. */
  name: string;
  guid: string;
  text: string;
  /** The text of its `.meta`, which holds the `signatureOf` the file. */
  meta: string;
}

/** Tells any later run, from any folder, whether someone has edited the file. Git may have changed its line ends. */
export function signatureOf(text: string): string {
  const { crc32 } = process.getBuiltinModule('node:zlib');
  return `vrkiln-${crc32(text.replaceAll('\r', '').trim()).toString(16)}`;
}

/** What an output needs to take its place in a Unity project. */
export interface UnityContext {
  /** The GUID of a file inside a `.unitypackage`. An import replaces what holds it, so it need not be free. */
  packedGuid(suffix: string): string;
  /** The same in every project, so that every package and folder agrees on it. */
  sharedGuid(name: string): string;
  /** Has the project hold this file, unless it does already. */
  share(file: SharedFile): void;
}
