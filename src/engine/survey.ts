import { allJobAssets } from './job/job-assets.ts';
import { settleIdentities } from './plan/identity.ts';
import { withKnownSiblings } from './plan/members.ts';
import { type Absences, findAbsences, offlineNotices } from './plan/offline.ts';
import type { Plan } from './plan/plan.ts';
import type { BuildSettings } from './settings.ts';
import type { Handover } from './store/hand-over.ts';
import type { Holdings } from './store/holdings.ts';
import type { Asset } from './task/task.ts';

export interface Survey extends Absences {
  handovers: Map<Asset, Handover>;
}

/** All that has a record when the plan is built, as far as earlier builds tell. */
export const wantedBy = (plan: Plan, holdings: Holdings): Asset[] => [
  ...withKnownSiblings(plan.assets, holdings),
  ...allJobAssets(plan),
];

/** Holds a plan against what is in `out`. It settles the assets' names and adds to the plan's notices, but writes nothing. */
export async function survey(plan: Plan, holdings: Holdings, { signal, forget }: BuildSettings): Promise<Survey> {
  const handovers = await settleIdentities(plan, holdings, signal);
  const absences = findAbsences(plan, holdings.except(wantedBy(plan, holdings)), forget);
  plan.notices.push(...offlineNotices(absences, plan.index.folders.base));
  return { handovers, ...absences };
}
