#!/usr/bin/env node
import { AssetError, UsageError } from '../core/errors.ts';
import { type CommandModule, Invocation } from './invocation.ts';
import { parseCommandLine } from './parse.ts';

const EXIT = { failed: 1, usage: 2, interrupted: 130 };

function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      // A second signal does not wait. Whatever is left over, the next run clears.
      if (controller.signal.aborted) process.kill(process.pid, 'SIGKILL');
      controller.abort(name);
    });
  }
  return controller.signal;
}

async function main(): Promise<number> {
  let signal: AbortSignal | undefined;
  try {
    const line = await parseCommandLine(process.argv.slice(2));
    if (!line) return 0;
    const command: CommandModule = await import(`./commands/${line.command}.ts`);
    signal = command.handlesSignals ? abortOnSignals() : new AbortController().signal;
    return await command.execute(new Invocation(line.args, line.flags, signal));
  } catch (error) {
    if (signal?.aborted) {
      console.error('Interrupted. What was done is kept.');
      return EXIT.interrupted;
    }
    if (!(error instanceof UsageError || error instanceof AssetError)) throw error;
    // A mistyped command line is echoed, and may hold a queue's password.
    console.error(error.message.replace(/(?<=:\/+[^\s:/]*:)\S*(?=@)/g, '***'));
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

// A reader that has gone, such as `head`, is no reason to stop a build half-way.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
main().then((code) => {
  process.exitCode = code;
});
