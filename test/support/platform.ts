/** `test` on Linux. Elsewhere the test is reported as skipped. */
export const withLinux = (test) => (process.platform === 'linux' ? test : test.skip);
