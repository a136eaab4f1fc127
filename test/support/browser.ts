import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

const executablePath = [process.env.VRKILN_CHROMIUM, '/usr/bin/chromium'].find((path) => path && existsSync(path));

/** `test` where Debian's chromium is installed, or `VRKILN_CHROMIUM` names a browser. Otherwise it is skipped. */
export const withBrowser = (test) => (executablePath ? test : test.skip);

/** Runs `work` with a headless page, and fails if a script in it throws. */
export async function inBrowser(work, args = []) {
  const browser = await chromium.launch({ executablePath, args, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    await work(page);
    if (errors.length > 0) throw errors[0];
  } finally {
    await browser.close();
  }
}
