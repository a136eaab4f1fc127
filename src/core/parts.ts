/** What goes before the suffix of each of several files of one kind: nothing, `.part2`, `.part3`. */
export const partInfix = (index: number): string => (index === 0 ? '' : `.part${index + 1}`);
