import type { Invocation } from '../invocation.ts';
import { standIn } from '../stand-in.ts';

export function execute({ args: [input, image, mesh, order] }: Invocation): Promise<number> {
  return standIn(input, { image, mesh, order });
}
