import { readFileSync } from 'node:fs';
import { distFile } from '../../core/dist.ts';
import type { Report } from '../../core/report.ts';

/**
 * The text of `<out>/index.html`: the report as data, and the script that shows it. Only the cards in view are
 * ever built, so the page is as quick to write and to open with thousands of assets as with ten.
 */
export function galleryPage(report: Report): string {
  // With no "<" in it, no name can end the script element.
  const data = JSON.stringify(report).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="vrkiln">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>vrkiln</title>
<body>
<noscript>This gallery needs JavaScript. The same results are in <a href="report.json">report.json</a>.</noscript>
<script type="application/json" id="report">${data}</script>
<script type="module">${readFileSync(distFile('browser/gallery.browser.js'), 'utf8')}</script>
</body>
</html>
`;
}
