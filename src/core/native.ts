import { createRequire } from 'node:module';
import type * as Xxhash from '@node-rs/xxhash';
import { AssetError, messageOf } from './errors.ts';

const causesOf = (error: unknown): unknown[] => (error instanceof Error ? [error, ...causesOf(error.cause)] : []);

/** Says why a library's native code did not load. Its own message blames npm whatever the cause. */
export function missingLibrary(name: string, error: unknown): AssetError {
  // A file that is there but was refused. Only the messages of the attempts are passed on, not their codes.
  const refusal = causesOf(error).find((cause) => /^(?!Cannot find).*\.node\b/s.test(messageOf(cause)));
  const cause = messageOf(refusal ?? error)
    .split(/\r?\n|\. /)[0]
    .replace(/\.$/, '');
  const redistributable = `Install the Microsoft Visual C++ Redistributable: https://aka.ms/vs/17/release/vc_redist.${process.arch}.exe`;
  const again = 'Install vrkiln again on this machine, with optional dependencies.';
  const onWindows = refusal ? redistributable : `${again} If that does not help: ${redistributable}`;
  return new AssetError(
    'missing-library',
    `${name} does not load (${cause}). ${process.platform === 'win32' ? onWindows : again}`,
  );
}

let xxhash: typeof Xxhash | undefined;

export function loadXxhash(): typeof Xxhash {
  try {
    xxhash ??= createRequire(import.meta.url)('@node-rs/xxhash') as typeof Xxhash;
    return xxhash;
  } catch (error) {
    throw missingLibrary('The xxhash library', error);
  }
}
