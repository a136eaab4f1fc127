import { isMap, isScalar, isSeq, type Pair, type ParsedNode, parseDocument } from 'yaml';

export type Field = Pair<ParsedNode, ParsedNode | null>;

/** The Material object: from its class line to the next object or the end. */
const MATERIAL_OBJECT = /^Material:[\s\S]*?(?=^--- |(?![\s\S]))/m;

export const textOf = (node: unknown): string => (isScalar(node) ? String(node.value ?? '') : '');

export const fieldsOf = (node: unknown): Field[] => (isMap(node) ? (node.items as Field[]) : []);

export const itemsOf = (node: unknown): ParsedNode[] => (isSeq(node) ? (node.items as ParsedNode[]) : []);

export const fieldOf = (node: unknown, key: string): Field | undefined =>
  fieldsOf(node).find((field) => textOf(field.key) === key);

/** A `.mat` file as someone saved it, changed in place so that all else keeps its bytes. */
export class SavedMaterial {
  readonly #edits: { start: number; end: number; text: string }[] = [];

  private constructor(
    private readonly file: string,
    private readonly objectStart: number,
    /** The Material's own map. */
    readonly root: ParsedNode,
  ) {}

  /** Null if the text holds no whole material. */
  static parse(file: string): SavedMaterial | null {
    const object = MATERIAL_OBJECT.exec(file);
    if (!object) return null;
    // GUIDs can look like numbers, so every scalar is read as text. Pretty errors each search their whole line.
    const document = parseDocument(object[0], { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    const root = fieldOf(document.contents, 'Material')?.value;
    const properties = fieldOf(root, 'm_SavedProperties')?.value;
    const whole = ['m_TexEnvs', 'm_Floats', 'm_Colors'].every((list) => isSeq(fieldOf(properties, list)?.value));
    return root && whole && document.errors.length === 0 ? new SavedMaterial(file, object.index, root) : null;
  }

  /** A node as it is written, with the edits made inside it so far. Those edits are taken over by the caller. */
  take(node: ParsedNode): string {
    const [start, end] = this.#span(node);
    const inside = this.#edits.filter((edit) => edit.start >= start && edit.end <= end);
    for (const edit of inside) this.#edits.splice(this.#edits.indexOf(edit), 1);
    return this.#apply(start, end, inside);
  }

  /** The white space before a field's key. */
  indentOf({ key }: Field): string {
    const [start] = this.#span(key);
    return ' '.repeat(start - this.file.lastIndexOf('\n', start) - 1);
  }

  /** Replaces all that follows a field's colon. */
  set({ key, value }: Field, text: string): void {
    const start = this.file.indexOf(':', this.#span(key)[1]) + 1;
    const lines = this.file.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
    this.#edits.push({ start, end: Math.max(start, value ? this.#span(value)[1] : start), text: lines });
  }

  toString(): string {
    return this.#apply(0, this.file.length, this.#edits);
  }

  /** Where a node lies in the file, without the line break that ends it. */
  #span({ range }: ParsedNode): [start: number, end: number] {
    const start = this.objectStart + range[0];
    return [start, start + this.file.slice(start, this.objectStart + range[1]).trimEnd().length];
  }

  #apply(start: number, end: number, edits: { start: number; end: number; text: string }[]): string {
    let result = '';
    let position = start;
    for (const edit of edits.toSorted((first, second) => first.start - second.start)) {
      result += this.file.slice(position, edit.start) + edit.text;
      position = edit.end;
    }
    return result + this.file.slice(position, end);
  }
}
