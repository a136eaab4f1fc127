import { UsageError } from '../../core/errors.ts';
import type { Invocation } from '../invocation.ts';
import { standIn } from '../stand-in.ts';

export async function execute({ args }: Invocation): Promise<number> {
  if (![2, 5, 6].includes(args.length)) {
    throw new UsageError('Usage: vrkiln resplat2 IN.ply QUADS.ply [IMAGE.asset MESH.asset ORDER.asset [SH.asset]]');
  }
  const [input, quads, image, mesh, order, sh] = args;
  return standIn(input, { quads, image, mesh, order, sh });
}
