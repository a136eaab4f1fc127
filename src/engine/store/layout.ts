import { join } from 'node:path';

/** Unity does not import a folder whose name starts with a dot. */
const STATE_FOLDER = '.vrkiln';

/** Relative to `out`. */
export const STAGING_FOLDER = `${STATE_FOLDER}/staging`;

/** In a task's staging folder. Once it is there, the task's files are complete. */
export const COMMIT_FILE = 'commit.json';

export const recordsFolder = (out: string): string => join(out, STATE_FOLDER, 'assets');

export const recordPath = (out: string, assetPath: string): string => `${join(recordsFolder(out), assetPath)}.json`;

export const locksFolder = (out: string): string => join(out, STATE_FOLDER, 'locks');

/** Relative to `out`: where a shared file goes if the project has none yet. */
export const SHARED_FOLDER = 'vrkiln-shared';

export const sharedStatePath = (out: string, name: string): string => join(out, STATE_FOLDER, 'shared', `${name}.json`);

export const failuresFolder = (out: string): string => join(out, STATE_FOLDER, 'failures');

/** How each manifest's last run went. */
export const runsFolder = (out: string): string => join(out, STATE_FOLDER, 'runs');

/** The backups of files that were locked when they should have been put back. */
export const undoFolder = (out: string): string => join(out, STATE_FOLDER, 'undo');
