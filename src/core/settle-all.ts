/** Like `Promise.all`, but it fails only once all have settled, so that none still uses what is freed next. */
export async function settleAll(works: unknown[]): Promise<void> {
  await Promise.allSettled(works);
  await Promise.all(works);
}
