import { AssetError } from './errors.ts';

const LFS_POINTER_START = 'version https://git-lfs';

/** Refuses what only stands in for a file: an empty one or a Git LFS pointer. `start` is the file or its first bytes. */
export function refusePlaceholder(start: Buffer): void {
  if (start.length === 0) throw new AssetError('empty-file', 'It is empty. Export, copy or download it again.');
  if (start.toString('latin1', 0, LFS_POINTER_START.length) === LFS_POINTER_START) {
    throw new AssetError('lfs-pointer', 'It is a Git LFS pointer, not the file itself. Run "git lfs pull".');
  }
}
