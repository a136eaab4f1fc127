import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renamePatiently } from '../../core/rename.ts';
import type { Report } from '../../core/report.ts';
import { isSomeoneElses } from './foreign.ts';
import { galleryPage } from './gallery.ts';

/** Each file, its text, and what the start of a file that vrkiln wrote looks like. */
const FILES: [string, (report: Report) => string, RegExp][] = [
  ['report.json', (report) => `${JSON.stringify(report)}\n`, /^\{\s*"version":\s*1,\s*"adapter"/],
  ['index.html', galleryPage, /<meta name="generator" content="vrkiln">/],
];

/** Writes the report and the gallery. Returns the names that were left alone, as someone else's files. */
export function saveReport(report: Report, out: string, temporary: string, force: boolean): string[] {
  const foreign: string[] = [];
  for (const [name, textOf, signature] of FILES) {
    const path = join(out, name);
    if (!force && isSomeoneElses(path, signature)) foreign.push(name);
    else {
      writeFileSync(temporary, textOf(report));
      renamePatiently(temporary, path);
    }
  }
  return foreign;
}
