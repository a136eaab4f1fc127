import { AssetError } from '../../core/errors.ts';
import { refusePlaceholder } from '../../core/placeholder.ts';
import { isBinarySerialized } from './signatures.ts';
import { mapOf, type UnityMap } from './values.ts';
import { LIFTED, YamlParser } from './yaml-parser.ts';

/** One object of a Unity file, not yet parsed. */
export interface UnityDocument {
  classId: number;
  fileId: string;
  /** It only stands for an object inside a prefab instance. */
  stripped: boolean;
  /** From the line after the `---` line: a view of the file's bytes. */
  body: Buffer;
}

const NEWLINE = 10;
const MARKER = Buffer.from('--- !u!');
const HEADER = /^(\d+) &(-?\d+)( stripped)?/;
const LONG_LINE = 4096;
const KEY_BEFORE_HEX = /^ *[\w ]+: (?=[\da-fA-F]{64})/;
const MAX_TEXT_BYTES = 500 * 2 ** 20;

const startOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.subarray(0, 64));

function refuseOtherContent(bytes: Buffer): never {
  refusePlaceholder(bytes);
  if (isBinarySerialized(bytes)) {
    throw new AssetError(
      'binary-serialized',
      'The file is binary-serialised. In Unity, set Project Settings > Editor > Asset Serialization to Force Text.',
    );
  }
  throw new AssetError('not-unity-yaml', 'The file is not a Unity text asset: it has no %YAML line. Check the path.');
}

/** The objects of a scene, prefab, material or other text asset. Parse only those that you need. */
export function splitDocuments(file: Uint8Array): UnityDocument[] {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  if (!startOf(bytes).startsWith('%YAML')) refuseOtherContent(bytes);
  const nextMarker = (from: number): number => {
    let at = bytes.indexOf(MARKER, from);
    while (at > 0 && bytes[at - 1] !== NEWLINE) at = bytes.indexOf(MARKER, at + 1);
    return at < 0 ? bytes.length : at;
  };
  const documents: UnityDocument[] = [];
  for (let start = nextMarker(0); start < bytes.length; ) {
    const bodyStart = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const end = nextMarker(bodyStart);
    const header = HEADER.exec(bytes.toString('latin1', start + MARKER.length, Math.min(bodyStart, start + 80)));
    if (!header) {
      throw new AssetError('bad-unity-yaml', 'An object of the Unity file has a damaged header. Restore the file.');
    }
    const [, classId, fileId, stripped] = header;
    documents.push({ classId: Number(classId), fileId, stripped: !!stripped, body: bytes.subarray(bodyStart, end) });
    start = end;
  }
  return documents;
}

/** Takes long hex values out, so that they are neither copied nor held to the length limit of a string. */
function liftHex(bytes: Buffer, lifted: Buffer[]): Buffer {
  const pieces: Buffer[] = [];
  let copied = 0;
  // Probes this far apart hit every line that is twice as long, without a visit to each short line.
  for (let probe = LONG_LINE; probe < bytes.length; probe += LONG_LINE) {
    const start = bytes.lastIndexOf(NEWLINE, probe - 1) + 1;
    const newline = bytes.indexOf(NEWLINE, probe);
    probe = newline < 0 ? bytes.length : newline;
    const key = probe - start > LONG_LINE && KEY_BEFORE_HEX.exec(bytes.toString('latin1', start, start + 200));
    if (!key) continue;
    const valueStart = start + key[0].length;
    pieces.push(bytes.subarray(copied, valueStart), Buffer.from(`${LIFTED}${lifted.length}`));
    copied = probe;
    while (bytes[copied - 1] <= 32) copied--;
    lifted.push(bytes.subarray(valueStart, copied));
  }
  return copied === 0 ? bytes : Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/** A `.meta`, or any other YAML of Unity's that has no `---` lines. */
export function parseUnityYaml(bytes: Buffer): UnityMap {
  const lifted: Buffer[] = [];
  const text = liftHex(bytes, lifted);
  if (text.length > MAX_TEXT_BYTES) {
    throw new AssetError('too-large', 'One object of the Unity file holds over 500 MiB of text. Split it up in Unity.');
  }
  return new YamlParser(text.toString().replace(/^\uFEFF/, ''), lifted).parse();
}

/** An object's fields: what stands under its class name. Read them with the functions in `values.ts`. */
export function parseDocument(document: UnityDocument): UnityMap {
  return mapOf(Object.values(parseUnityYaml(document.body))[0]);
}

/** An object's fields from the one named on, or all of them where it has none of that name. */
export function parseFieldsFrom(document: UnityDocument, name: string): UnityMap {
  const start = document.body.lastIndexOf(`\n  ${name}:`);
  return start < 0 ? parseDocument(document) : parseUnityYaml(document.body.subarray(start + 1));
}
