import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';

/** Names the file in a failure, which would otherwise seem to be about the job's input. */
export async function aboutOption<Result>(
  option: string,
  path: string,
  context: ReadContext,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    throw new AssetError(error.code, `Its ${option}, ${context.display(path)}, failed. ${error.message}`);
  }
}
