import { AssetError } from '../core/errors.ts';
import { nearNames } from '../core/near-names.ts';

/** The error for a name in an option that matches none of the model's. */
export function noSuchName(
  what: 'bone' | 'material' | 'expression' | 'clip',
  name: string,
  candidates: string[],
): AssetError {
  const near = nearNames(name, candidates).map((candidate) => `"${candidate}"`);
  const advice = near.length > 0 ? `The nearest are ${near.join(', ')}.` : `The model has no ${what}s.`;
  return new AssetError(`unknown-${what}`, `No ${what} is named "${name}". ${advice}`);
}
