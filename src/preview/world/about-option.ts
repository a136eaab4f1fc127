import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';

type Load = (context: ReadContext) => unknown;

/** The same context, but for `lead` in front of each warning, those of shared work included. */
function warningWith(lead: string, context: ReadContext): ReadContext {
  const leading =
    (load: Load): Load =>
    (inner) =>
      load(warningWith(lead, inner));
  const replaced: Record<PropertyKey, unknown> = {
    warn: (code: string, message: string) => context.warn(code, lead + message),
    once: (key: string, load: Load) => context.once(key, leading(load)),
    oncePerRun: (key: string, load: Load) => context.oncePerRun(key, leading(load)),
  };
  return new Proxy(context, {
    get(_, name) {
      const member = Object.hasOwn(replaced, name) ? replaced[name] : Reflect.get(context, name);
      return typeof member === 'function' ? member.bind(context) : member;
    },
  });
}

/** Names the file in a failure or a warning, which would otherwise seem to be about the job's input. */
export async function aboutOption<Result>(
  option: string,
  path: string,
  context: ReadContext,
  work: (context: ReadContext) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(warningWith(`The ${option} ${context.display(path)}: `, context));
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    throw new AssetError(error.code, `Its ${option}, ${context.display(path)}, failed. ${error.message}`);
  }
}
