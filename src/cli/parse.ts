import { type ParseArgsConfig, parseArgs } from 'node:util';
import { type Command, cac } from 'cac';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, UsageError } from '../core/errors.ts';
import { COMMANDS } from './command-table.ts';

export interface CommandLine {
  command: string;
  args: string[];
  flags: Record<string, string[] | boolean | undefined>;
}

type Flag = Command['options'][number];

const spellingsOf = ({ rawName }: Flag): string[] => rawName.match(/(?<=^|, )-[\w-]+/g) ?? [];

const camelCase = (flag: string): string =>
  flag.replace(/(?<=[a-z])-([a-z])/g, (_, letter: string) => letter.toUpperCase());

async function refuse(what: string, wrong: string, right: string[]): Promise<never> {
  const { likelyName } = await import('../core/near-names.ts');
  const near = likelyName(wrong, right);
  throw new UsageError(`There is no ${what} "${wrong}".${near ? ` Did you mean "${near}"?` : ''} See vrkiln --help.`);
}

/** cac would read `007` as 7 and `-30` as two flags, so Node reads the values of the flags that cac declares. */
async function readValues({ name: command, options: known }: Command, typed: string[]): Promise<CommandLine> {
  const options: ParseArgsConfig['options'] = {};
  for (const flag of known.filter(({ required }) => required)) {
    for (const name of spellingsOf(flag).flatMap((spelling) => [spelling, camelCase(spelling)]))
      options[name.replace(/^-+/, '')] = { type: 'string' };
  }
  const { tokens, positionals } = parseArgs({ args: typed, options, strict: false, tokens: true });
  const flags: CommandLine['flags'] = Object.fromEntries(
    known.flatMap(({ name, negated }) => (negated ? [[name, true]] : [])),
  );
  for (const token of tokens.filter((candidate) => candidate.kind === 'option')) {
    const { rawName, value, inlineValue } = token;
    const flag = known.find((candidate) => spellingsOf(candidate).map(camelCase).includes(camelCase(rawName)));
    if (!flag) return refuse(`option of ${command}`, rawName, known.flatMap(spellingsOf));
    if (!flag.required) flags[flag.name] = !flag.negated && value !== 'false';
    else if (!value || (!inlineValue && value.startsWith('--'))) throw new UsageError(`${rawName} needs a value.`);
    else
      flags[flag.name] = [
        ...((flags[flag.name] as string[]) ?? []),
        token.rawName.length === 2 ? value.replace(/^=/, '') : value,
      ];
  }
  return { command, args: positionals, flags };
}

/** Null once help or the version has been printed. */
export async function parseCommandLine(argv: string[]): Promise<CommandLine | null> {
  const cli = cac('vrkiln').help().version(manifest.version);
  for (const { usage, summary, flags = {} } of COMMANDS) {
    const command = cli.command(usage, summary).action(() => {});
    for (const [flag, help] of Object.entries(flags)) command.option(flag, help);
  }
  if (argv.length === 0) {
    cli.outputHelp();
    throw new UsageError('Give a command.');
  }
  const [name, ...typed] = argv;
  const asked = typed
    .slice(0, (typed.indexOf('--') + 1 || Infinity) - 1)
    .filter((word) => /^(-h|--help|-v|--version)$/.test(word));
  const { options } = cli.parse(['', '', name, ...asked], { run: false });
  if (options.help || options.version) return null;
  const command = cli.matchedCommand;
  if (!command)
    return refuse(
      'command',
      name,
      cli.commands.map((known) => known.name),
    );
  const line = await readValues(command, typed);
  try {
    cli.args = line.args;
    cli.runMatchedCommand();
  } catch (error) {
    throw new UsageError(`${messageOf(error)}. See vrkiln ${name} --help.`);
  }
  return line;
}
