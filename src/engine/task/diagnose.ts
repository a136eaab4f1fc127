import { AssetError, codeOf, type Diagnostic, messageOf } from '../../core/errors.ts';

const FULL_DISK = 'The disk that holds the output folder is full. Free some space and run again.';

/** Names the cause of a failed write to `folder`. An error that is not the system's is returned as it is. */
export function writeError(error: unknown, folder: string): unknown {
  switch (codeOf(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
      return new AssetError('disk-full', FULL_DISK);
    case 'EFBIG':
      return new AssetError('disk-full', `A file is larger than the disk that holds ${folder} allows.`);
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
    case 'EBUSY':
      return new AssetError(
        'unwritable',
        `Cannot write in ${folder} (${codeOf(error)}). Check its permissions, and that no program has its files locked.`,
      );
    case 'EEXIST':
    case 'ENOTDIR':
      return new AssetError('unwritable', `Cannot write in ${folder}: a file is where a folder should be. Move it.`);
    case 'ENAMETOOLONG':
      return new AssetError('unwritable', "An output's name is too long for this disk. Shorten the input's name.");
    case 'EXDEV':
      return new AssetError(
        'unwritable',
        `${folder} is on another disk than the output folder, so files cannot appear there whole. Make it the output folder of a manifest of its own.`,
      );
    case 'ENOENT':
      return new AssetError('unwritable', `Cannot write in ${folder}: it has gone, or is a link to nowhere.`);
    case 'EISDIR':
    case 'ERR_FS_EISDIR':
      return new AssetError('unwritable', `Cannot write in ${folder}: a folder is where a file should be. Move it.`);
    default:
      return error instanceof Error && 'syscall' in error
        ? new AssetError('unwritable', `Cannot write in ${folder} (${codeOf(error)}). Check its disk.`)
        : error;
  }
}

export function writingIn<Value>(folder: string, write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    throw writeError(error, folder);
  }
}

/** Names the cause of a failed read of the file shown as `name`. */
export function readError(error: unknown, name: string): unknown {
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return new AssetError('missing-file', `${name} does not exist. Check the path.`);
    case 'EACCES':
    case 'EPERM':
      return new AssetError('unreadable', `Cannot read ${name}: permission denied. Check its permissions.`);
    case undefined:
      return error;
    default:
      return error instanceof AssetError
        ? error
        : new AssetError('unreadable', `Cannot read ${name} (${codeOf(error)}).`);
  }
}

export const OUT_OF_MEMORY: Diagnostic = {
  code: 'out-of-memory',
  message: 'The worker ran out of memory. Raise --memory, or split the input.',
};

const TEXT_TOO_LONG: Diagnostic = {
  code: 'too-large',
  message: 'It, or a file that it names, holds over 512 MB of text in one piece. Check that it is the right file.',
};

/** Turns anything thrown into data, since errors lose their class between threads. */
export function diagnose(error: unknown): Diagnostic {
  if (error instanceof AssetError) return { code: error.code, message: error.message };
  const message = messageOf(error);
  if (/allocation failed|could not allocate memory|Unable to grow instance memory/i.test(message)) return OUT_OF_MEMORY;
  if (codeOf(error) === 'ERR_STRING_TOO_LONG') return TEXT_TOO_LONG;
  const place = error instanceof Error ? (error.stack?.match(/^\s+at (.*)$/m)?.[1] ?? '') : '';
  return { code: 'internal', message: `A fault in vrkiln: ${message} (${place}). Please report it with this file.` };
}
