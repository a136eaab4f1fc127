#!/usr/bin/env node
import { loadBundle } from '../../engine/start-up/bytecode.ts';
import type * as App from './app.ts';
import type * as Parser from './command-line.ts';

async function main(): Promise<number> {
  const { readCommandLine } = loadBundle<typeof Parser>(__dirname, 'command-line', require).exports;
  const line = await readCommandLine(process.argv.slice(2));
  if (typeof line === 'number') return line;
  const app = loadBundle<typeof App>(__dirname, line.command === 'run' ? 'app.manifest' : 'app.tasks', require).exports;
  return (await app.importCli()).executeCommand(line);
}

main().then((code) => {
  process.exitCode = code;
  // Once nothing is left to write, this spares Node taking its heap apart piece by piece.
  process.on('beforeExit', () => process.exit());
});
