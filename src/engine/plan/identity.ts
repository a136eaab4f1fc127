import type { Handover } from '../store/hand-over.ts';
import type { Holdings } from '../store/holdings.ts';
import { keepSeed, sourceFromOut } from '../store/ownership.ts';
import type { Asset, AssetRecord, Folders } from '../task/task.ts';
import type { Plan } from './plan.ts';

function isPlainlyOwn(record: AssetRecord, asset: Asset, folders: Folders): boolean {
  if (asset.origin === null) return record.job === asset.job && record.source === sourceFromOut(asset, folders);
  return record.input === asset.input && Object.values(record.steps).some(({ origin }) => origin === asset.origin);
}

/**
 * An output belongs to its input. A plan only proposes each asset's name and GUID seed; this gives it those that
 * it already has in `out`, or else ones that no other input has. Nothing is written.
 */
export async function settleIdentities(
  plan: Plan,
  holdings: Holdings,
  signal?: AbortSignal,
): Promise<Map<Asset, Handover>> {
  const [settled, strays]: Asset[][] = [[], []];
  for (const asset of plan.assets) {
    // Of two names that differ only in case, the one that is refused may be the one that came first.
    if (plan.refused.has(asset) && plan.refused.get(asset)?.code !== 'name-clash') continue;
    const record = holdings.get(asset.assetPath);
    const isOwn = record !== undefined && isPlainlyOwn(record, asset, plan.index.folders);
    if (isOwn) {
      keepSeed(asset, record);
      plan.refused.delete(asset);
    }
    (isOwn ? settled : strays).push(asset);
  }
  const others = strays.length > 0 ? holdings.except(settled) : [];
  if (strays.length === 0 || settled.length + others.length === 0) return new Map();
  const { placeStrays } = await import('./strays.ts');
  return placeStrays(plan, { settled, strays, others }, signal);
}
