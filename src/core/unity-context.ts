/** A text file that a whole Unity project holds once, such as a shader. */
export interface SharedFile {
  /** Its file name, which no other shared file has. */
  name: string;
  text: string;
  /** The text of its `.meta`, whose `userData` is the `signatureOf` its text. */
  meta: string;
}

/** What an output needs to take its place in a Unity project. */
export interface UnityContext {
  /** The GUID of a file inside a `.unitypackage`. An import replaces what holds it, so it need not be free. */
  packedGuid(suffix: string): string;
  /** Has the project hold this file, unless it does already. */
  share(file: SharedFile): void;
}
