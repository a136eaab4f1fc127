import { AssetError, messageOf } from '../core/errors.ts';

/** A JSON object from a file, whose fields may be anything. Each getter refuses what is not as it should be. */
export class JsonFields {
  constructor(
    private readonly value: unknown,
    /** What the file is, and the way to these fields, for messages. */
    private readonly file: string,
    private readonly prefix = '',
  ) {}

  static parse(bytes: Uint8Array, file: string): JsonFields {
    try {
      return new JsonFields(JSON.parse(new TextDecoder().decode(bytes)), file);
    } catch (error) {
      throw new AssetError('bad-json', `The ${file} cannot be read (${messageOf(error)}). Copy or export it again.`);
    }
  }

  has(key: string): boolean {
    return this.#get(key) !== undefined && this.#get(key) !== null;
  }

  is(key: string, value: unknown): boolean {
    return this.#get(key) === value;
  }

  child(key: string): JsonFields {
    return new JsonFields(this.#get(key), this.file, `${this.prefix}${key}.`);
  }

  /** The items of a list, whose keys are 0, 1 and so on. */
  children(key: string): JsonFields[] {
    const list = this.#get(key);
    if (!Array.isArray(list)) throw this.wrong(key, 'a list');
    return list.map((_, index) => this.child(key).child(String(index)));
  }

  number(key: string): number {
    if (!Number.isFinite(this.#get(key))) throw this.wrong(key, 'a number');
    return this.#get(key) as number;
  }

  count(key: string): number {
    if (!Number.isSafeInteger(this.#get(key)) || this.number(key) < 0) throw this.wrong(key, 'a count');
    return this.number(key);
  }

  numbers(key: string, length: number): number[] {
    return Array.from({ length }, (_, index) => this.child(key).number(String(index)));
  }

  text(key: string, pattern: RegExp, expected: string): string {
    const text = this.#get(key);
    if (typeof text !== 'string' || !pattern.test(text)) throw this.wrong(key, expected);
    return text;
  }

  /** The name of a file in the same folder. */
  fileName(key: string): string {
    return this.text(key, /^[^/\\\0]+$/, 'the name of a file beside it');
  }

  wrong(key: string, expected: string): AssetError {
    return new AssetError('bad-json', `In the ${this.file}, ${this.prefix}${key} is not ${expected}. Export it again.`);
  }

  #get(key: string): unknown {
    return (this.value as Record<string, unknown> | null | undefined)?.[key];
  }
}
