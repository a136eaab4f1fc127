// The root of `dist/command-line.cjs`, so that help and mistakes do not wait for the rest of the program.

import { refuseUsage } from '../exit.ts';
import { type CommandLine, parseCommandLine } from '../parse.ts';

/** The command to run, or the exit code if there is none. */
export const readCommandLine = async (argv: string[]): Promise<CommandLine | number> =>
  (await parseCommandLine(argv).catch(refuseUsage)) ?? 0;
