import { join } from 'node:path';

const root = process.env.VRKILN_SHARED;

/** A path below the shared material: `corpus/...`, `formats/samples/...` or `tools/...`. */
export const shared = (path) => join(root ?? '', path);

/** `test` where the shared material is there. Otherwise the test is reported as skipped. */
export const withShared = (test) => (root ? test : test.skip);
