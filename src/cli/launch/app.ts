// The root of `dist/app.cjs`. In that bundle a module runs only when it is first imported.

export const importCli = (): Promise<typeof import('../execute.ts')> => import('../execute.ts');

export const importWorker = (): Promise<typeof import('../../engine/worker.ts')> => import('../../engine/worker.ts');
