import type { Report } from './report.ts';

/** The text of `<out>/index.html`. */
export function galleryPage(report: Report): string {
  return `<!doctype html><meta charset="utf-8"><meta name="generator" content="vrkiln"><p>${report.assets.length} assets`;
}
