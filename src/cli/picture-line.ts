import { COMMANDS } from './command-table.ts';
import { Invocation } from './invocation.ts';

type Flag = [spelling: string, value: string];

const camelCase = (spelling: string): string => spelling.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** The option that a flag gives, whether by its own name or through `--set`. */
const optionOf = ([spelling, value]: Flag): string =>
  spelling === '--set' ? value.split(/[.=]/)[0].trim() : camelCase(spelling);

/** The part of `view`'s command line that `render` takes too. */
export class PictureLine {
  private constructor(
    private readonly typed: Invocation,
    private readonly flags: Flag[],
  ) {}

  static of(invocation: Invocation): PictureLine {
    const declared = Object.keys(COMMANDS.find(({ usage }) => usage.startsWith('render'))?.flags ?? {});
    const spellings = declared.flatMap((flag) => flag.match(/^--[\w-]+/) ?? []);
    const flags = spellings.flatMap((spelling) =>
      invocation.list(camelCase(spelling)).map((value): Flag => [spelling, value]),
    );
    return new PictureLine(invocation, flags);
  }

  get inputs(): string[] {
    return this.typed.args.map((path) => (path.startsWith('-') ? `./${path}` : path));
  }

  get words(): string[] {
    return this.flags.flat();
  }

  get settings(): string[] {
    return this.invocation.list('set');
  }

  get invocation(): Invocation {
    const values: Record<string, string[]> = {};
    for (const [spelling, value] of this.flags)
      values[camelCase(spelling)] = [...(values[camelCase(spelling)] ?? []), value];
    return new Invocation(this.typed.args, values, this.typed.signal);
  }

  only(options: string[]): PictureLine {
    return new PictureLine(
      this.typed,
      this.flags.filter((flag) => options.includes(optionOf(flag))),
    );
  }

  without(options: string[]): PictureLine {
    return new PictureLine(
      this.typed,
      this.flags.filter((flag) => !options.includes(optionOf(flag))),
    );
  }

  /** `words` are flags and their values in turn. */
  plus(words: string[]): PictureLine {
    const more = words.flatMap((word, at): Flag[] => (at % 2 === 0 ? [[word, words[at + 1]]] : []));
    return new PictureLine(this.typed, [...this.flags, ...more]);
  }
}
