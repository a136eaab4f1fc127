/**
 * Fails one asset. `code` is a stable kebab-case name for scripts. `message` gives the cause and the
 * remedy; the engine puts the input's name in front, so name a file only when it is another one.
 */
export class AssetError extends Error {
  override name = 'AssetError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** A wrong command line or manifest, found before any work starts. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** A warning or an error as plain data, so that it can cross a thread, a queue or a state file. */
export interface Diagnostic {
  code: string;
  message: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
