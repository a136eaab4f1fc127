import { UsageError } from '../core/errors.ts';

/** What `commands/<name>.ts` exports. It resolves to the exit code, and may throw `UsageError` or `AssetError`. */
export interface CommandModule {
  execute(invocation: Invocation): Promise<number>;
  /** Set by a command that stops cleanly on `invocation.signal`. Others are just ended by Ctrl-C. */
  handlesSignals?: boolean;
}

/** A parsed command line. Flags go by their camel-case names; a wrong value throws `UsageError`. */
export class Invocation {
  constructor(
    readonly args: string[],
    private readonly flags: Record<string, string[] | boolean | undefined>,
    /** Aborts on Ctrl-C or SIGTERM, with the signal's name as its reason. */
    readonly signal: AbortSignal,
  ) {}

  /** For `--no-open`, `isOn('open')` is true unless the flag was given. */
  isOn(name: string): boolean {
    return this.flags[name] === true;
  }

  /** Every value of a flag that may be repeated. */
  list(name: string): string[] {
    const values = this.flags[name];
    return Array.isArray(values) ? values : [];
  }

  text(name: string): string | undefined {
    return this.list(name).at(-1);
  }

  /** `read` gives undefined for text that is not what `expected` describes. */
  parsed<Value>(name: string, expected: string, read: (text: string) => Value | undefined): Value | undefined {
    const text = this.text(name);
    const value = text === undefined ? undefined : read(text);
    if (text === undefined || value !== undefined) return value;
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(`--${flag} should be ${expected}, but it is "${text}".`);
  }

  number(
    name: string,
    expected = 'a number',
    accepts: (value: number) => boolean = Number.isFinite,
  ): number | undefined {
    return this.parsed(name, expected, (text) => (text.trim() && accepts(Number(text)) ? Number(text) : undefined));
  }
}
