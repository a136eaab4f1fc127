const GOLDEN = (Math.sqrt(5) - 1) / 2;
/** Below 1, so that no view is given up for being nearly right. */
const ERROR_POWER = 0.7;

/**
 * The order of a round's views: about as many visits as there are views, more of them to those with more error,
 * and each one's spread over the round.
 */
export function planVisits(errors: number[], round: number): number[] {
  const needs = errors.map((error) => (error + Number.MIN_VALUE) ** ERROR_POWER);
  const total = needs.reduce((sum, need) => sum + need, 0);
  const visits: { view: number; time: number }[] = [];
  for (const [view, need] of needs.entries()) {
    const gap = total / need / errors.length;
    for (let time = gap * (((view + 1) * GOLDEN + round * Math.SQRT2) % 1); time < 1; time += gap) {
      visits.push({ view, time });
    }
  }
  return visits.sort((first, second) => first.time - second.time).map(({ view }) => view);
}
