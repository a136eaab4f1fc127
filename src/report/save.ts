import { closeSync, existsSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { galleryPage } from './gallery.ts';
import type { Report } from './report.ts';

const HEAD_BYTES = 512;

/** Each file, its text, and what the start of a file that vrkiln wrote looks like. */
const FILES: [string, (report: Report) => string, RegExp][] = [
  ['report.json', (report) => `${JSON.stringify(report)}\n`, /^\{\s*"version":\s*1,\s*"adapter"/],
  ['index.html', galleryPage, /<meta name="generator" content="vrkiln">/],
];

function headOf(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.toString('utf8', 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** Writes the report and the gallery. Returns the names that were left alone, as someone else's files. */
export function saveReport(report: Report, out: string, temporary: string, force: boolean): string[] {
  const foreign: string[] = [];
  for (const [name, textOf, signature] of FILES) {
    const path = join(out, name);
    const head = !force && existsSync(path) ? headOf(path) : '';
    if (head && !signature.test(head)) foreign.push(name);
    else {
      writeFileSync(temporary, textOf(report));
      renameSync(temporary, path);
    }
  }
  return foreign;
}
