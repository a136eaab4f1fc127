import { cac } from 'cac';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, UsageError } from '../core/errors.ts';
import { COMMANDS } from './command-table.ts';

/** No argument can hold a NUL. In front of a value, it stops cac from reading `007` as 7 or `-30` as flags. */
const TEXT_MARK = '\0';

const camelCase = (flag: string): string =>
  flag.replace(/(?<=[a-z])-([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Rewrites arguments so that cac keeps every value as it was typed. */
function protectValues([command, ...args]: string[], flags: string[]): string[] {
  const spellings = (takesValue: boolean): string[] =>
    flags.filter((flag) => flag.includes('<') === takesValue).flatMap((flag) => flag.match(/(?<=^|, )-[\w-]+/g) ?? []);
  const result = [command];
  for (let position = 0; position < args.length; position++) {
    const argument = args[position];
    if (argument === '--') return [...result, ...args.slice(position + 1).map((rest) => TEXT_MARK + rest)];
    const [flag, ...joined] = argument.split('=');
    if (spellings(true).includes(flag)) {
      const value =
        joined.length > 0 ? joined.join('=') : args[position + 1]?.startsWith('--') ? undefined : args[++position];
      if (!value) throw new UsageError(`${flag} needs a value.`);
      result.push(`${flag}=${TEXT_MARK}${value}`);
    } else if (spellings(false).includes(argument) && !argument.startsWith('--no-')) result.push(camelCase(argument));
    else result.push(argument.startsWith('-') ? argument : TEXT_MARK + argument);
  }
  return result;
}

export interface CommandLine {
  command: string;
  args: string[];
  flags: Record<string, string[] | boolean | undefined>;
}

async function refuse(what: string, wrong: string, right: string[]): Promise<never> {
  const { nearNames } = await import('../core/near-names.ts');
  const hint = right.length > 0 ? ` Did you mean "${nearNames(wrong, right, 1)[0]}"?` : '';
  throw new UsageError(`There is no ${what} "${wrong}".${hint} See vrkiln --help.`);
}

/** Null once help or the version has been printed. */
export async function parseCommandLine(argv: string[]): Promise<CommandLine | null> {
  const cli = cac('vrkiln').help().version(manifest.version);
  for (const { usage, summary, flags = {} } of COMMANDS) {
    const command = cli.command(usage, summary).action(() => {});
    for (const [flag, help] of Object.entries(flags)) command.option(flag, help);
  }
  const flags = Object.keys(COMMANDS.find(({ usage }) => usage.split(' ')[0] === argv[0])?.flags ?? {});
  const typed = argv.length > 0 ? protectValues(argv, flags) : [];
  const { args, options } = cli.parse(['', '', ...typed], { run: false });
  if (options.help || options.version) return null;
  if (argv.length === 0) {
    cli.outputHelp();
    throw new UsageError('Give a command.');
  }
  const command = cli.matchedCommandName;
  if (!command)
    return refuse(
      'command',
      argv[0],
      cli.commands.map(({ name }) => name),
    );
  const spellings = flags.flatMap((flag) => flag.match(/(?<=^|, )-[\w-]+/g) ?? []);
  const unknown = typed
    .map((argument) => argument.split('=')[0])
    .find((flag) => flag.startsWith('-') && !spellings.some((right) => camelCase(right) === camelCase(flag)));
  if (unknown) return refuse(`option of ${command}`, unknown, spellings);
  try {
    cli.runMatchedCommand();
  } catch (error) {
    throw new UsageError(`${messageOf(error).replaceAll(TEXT_MARK, '')}. See vrkiln ${command} --help.`);
  }

  const unmark = (value: unknown): string => String(value).replace(TEXT_MARK, '');
  const values = Object.entries(options).map(([name, value]) => [
    name,
    typeof value === 'boolean' ? value : [value].flat().map(unmark),
  ]);
  return { command, args: args.map(unmark), flags: Object.fromEntries(values) };
}
