import { AssetError, codeOf } from '../core/errors.ts';
import { EXIT, refuseUsage } from './exit.ts';
import { type CommandModule, Invocation } from './invocation.ts';
import type { CommandLine } from './parse.ts';

function abortOnSignals(controller: AbortController): void {
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      // A second signal does not wait. Whatever is left over, the next run clears.
      if (controller.signal.aborted) process.kill(process.pid, 'SIGKILL');
      controller.abort(name);
    });
  }
}

/** Runs a parsed command, and gives its exit code. */
export async function executeCommand({ command: name, args, flags }: CommandLine): Promise<number> {
  // A reader that has gone, such as `head`, is no reason to stop a build half-way.
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  const controller = new AbortController();
  try {
    const command: CommandModule = await import(`./commands/${name}.ts`);
    if (command.handlesSignals) abortOnSignals(controller);
    return await command.execute(new Invocation(args, flags, controller.signal));
  } catch (error) {
    if (controller.signal.aborted) {
      console.error('Interrupted. What was done is kept.');
      // An asset that runs on this thread cannot be stopped any other way.
      process.exit(EXIT.interrupted);
    }
    if (!(error instanceof AssetError)) return refuseUsage(error);
    console.error(error.message);
    return EXIT.failed;
  }
}
