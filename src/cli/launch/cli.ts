#!/usr/bin/env node
import { loadApp } from '../../engine/start-up/bytecode.ts';
import { refuseUsage } from '../exit.ts';
import { parseCommandLine } from '../parse.ts';
import type * as App from './app.ts';

// The command line is parsed here, so that help and its mistakes do not wait for the rest of the program.
async function main(): Promise<number> {
  const line = await parseCommandLine(process.argv.slice(2)).catch(refuseUsage);
  if (line === null || typeof line === 'number') return line ?? 0;
  const { executeCommand } = await loadApp<typeof App>(
    __dirname,
    line.command === 'run' ? 'manifest' : 'tasks',
    require,
  ).app.importCli();
  return executeCommand(line);
}

main().then((code) => {
  process.exitCode = code;
});
