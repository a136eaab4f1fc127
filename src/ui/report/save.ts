import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renamePatiently } from '../../core/rename.ts';
import type { Gallery, Report } from '../../core/report.ts';
import { isSomeoneElses } from './foreign.ts';
import { galleryPage } from './gallery.ts';

/** Each gives false if it left someone else's file alone. `temporary` is a free name on the same disk. */
type Save<Data> = (data: Data, out: string, temporary: string, force: boolean) => boolean;

/** `signature` is what the start of a file that vrkiln wrote looks like. */
const saving =
  <Data>(name: string, textOf: (data: Data) => string, signature: RegExp): Save<Data> =>
  (data, out, temporary, force) => {
    const path = join(out, name);
    if (!force && isSomeoneElses(path, signature)) return false;
    writeFileSync(temporary, textOf(data));
    renamePatiently(temporary, path);
    return true;
  };

export const saveReport = saving<Report>(
  'report.json',
  (report) => `${JSON.stringify(report)}\n`,
  /^\{\s*"version":\s*1,\s*"adapter"/,
);

export const saveGallery = saving<Gallery>('index.html', galleryPage, /<meta name="generator" content="vrkiln">/);
