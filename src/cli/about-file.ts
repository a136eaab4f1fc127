import { AssetError, type Diagnostic, UsageError } from '../core/errors.ts';
import { naming } from '../engine/asset-report.ts';
import { diagnose } from '../engine/task/diagnose.ts';
import { printable } from './progress.ts';

/** Runs a single-file command's work, so that its failure names the file as a run's would. */
export async function aboutFile<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { code, message } = diagnose(error);
    throw new AssetError(code, naming(path, message));
  }
}

export function printWarnings(path: string, warnings: Diagnostic[]): void {
  for (const { message } of warnings) {
    // One about the world or the avatar that is shown with the input names that file instead.
    const about = message.replace(/^The (world|avatar) (?=.+?: )/, '');
    console.error(printable(`warning ${about === message ? `${path}: ` : ''}${about}`));
  }
}
