import { readFileSync } from 'node:fs';
import { distFile } from '../../core/dist.ts';
import type { Gallery } from '../../core/report.ts';
import { withoutHomeFolders } from './privacy.ts';

/**
 * The text of `<out>/index.html`: the folder's state as data, and the script that shows it. Only the cards in view are
 * ever built, so the page is as quick to write and to open with thousands of assets as with ten.
 */
export function galleryPage(gallery: Gallery): string {
  // With no "<" in it, no name can end the script element.
  const data = withoutHomeFolders(gallery).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="vrkiln">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>vrkiln</title>
<body>
<noscript>This page of ${gallery.time} needs JavaScript. The last run's results are in <a href="report.json">report.json</a>.</noscript>
<script type="application/json" id="report">${data}</script>
<script type="module">${readFileSync(distFile('browser/gallery.browser.js'), 'utf8')}</script>
</body>
</html>
`;
}
