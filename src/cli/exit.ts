import { UsageError } from '../core/errors.ts';

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** Prints a `UsageError` and gives its exit code. Any other error is thrown on. */
export function refuseUsage(error: unknown): number {
  if (!(error instanceof UsageError)) throw error;
  // A mistyped command line is echoed, and may hold a queue's password.
  console.error(error.message.replace(/(?<=:\/+[^\s:/]*:)\S*(?=@)/g, '***'));
  return EXIT.usage;
}
