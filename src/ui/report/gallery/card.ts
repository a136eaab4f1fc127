import { PLATFORM_NAMES, PLATFORMS, type Totals, titleOf } from '../../../core/report.ts';
import { formatSize, formatWeight } from '../../../core/sizes.ts';
import { avatarFacts } from './avatar-facts.ts';
import { element } from './element.ts';
import type { Entry } from './entry.ts';
import { fileList } from './files.ts';
import { formatCount, formatDate, formatTime } from './format.ts';
import { diagnostic, diagnosticList } from './notes.ts';
import { previewOf } from './preview.ts';

/** The statistics that a card shows, where the asset has them. Each is also its own noun. */
const COUNTS = ['splats', 'triangles', 'strokes', 'points', 'materials', 'bones'];
/** A build that was committed this near to a failure was part of the same attempt. */
const SAME_ATTEMPT_MS = 2000;

const decibels = (likeness: unknown): string[] =>
  typeof likeness === 'number' ? [`likeness ${likeness.toFixed(1)} dB`] : [];

function factsOf({ stats }: Entry): HTMLElement[] {
  const counts = COUNTS.flatMap((key) =>
    typeof stats[key] === 'number' && stats[key] > 0 ? formatCount(stats[key], key) : [],
  );
  const download =
    !stats.platforms && typeof stats.downloadBytes === 'number'
      ? [`${formatSize(stats.downloadBytes)} to download`]
      : [];
  const facts = [stats.format ?? [], counts, download, decibels(stats.likeness)].flat();
  const platforms = PLATFORMS.flatMap((platform) => {
    const weight = (stats.platforms as Totals | undefined)?.[platform];
    const text = weight && [formatWeight(weight), ...decibels((weight as { likeness?: number }).likeness)].join(', ');
    return text ? [element('p', {}, element('b', {}, PLATFORM_NAMES[platform]), ` ${text}`)] : [];
  });
  return [element('p', { className: 'facts' }, ...facts.map((fact) => element('span', {}, fact))), ...platforms];
}

/** An asset can fail for one output, such as a picture with no GPU, while its others are built. */
const hasOnlyOldFiles = ({ builtAt, failedAt, status }: Entry): boolean =>
  status === 'failed' && !(Math.abs(Date.parse(failedAt ?? '') - Date.parse(builtAt ?? '')) < SAME_ATTEMPT_MS);

function historyOf({ builtAt, buildMs, failedAt }: Entry): string {
  const built = builtAt && `built ${formatDate(builtAt)}${buildMs === null ? '' : ` in ${formatTime(buildMs)}`}`;
  return failedAt ? `failed ${formatDate(failedAt)}${built ? `; last ${built}` : ''}` : (built ?? '');
}

export function cardOf(entry: Entry, open: (entry: Entry) => void): HTMLElement {
  const { name, job, input, status, model, warnings, error, outputs } = entry;
  const cause = error && { ...error, message: error.message.replace(`${titleOf(entry)}: `, '') };
  const body = element(
    'div',
    { className: 'body' },
    element('h2', {}, name),
    element(
      'p',
      { className: 'place' },
      element('b', {}, job),
      element('span', { title: input }, element('bdi', {}, input)),
    ),
    cause !== null && diagnostic(cause, 'cause'),
    ...factsOf(entry),
    ...avatarFacts(model),
    ...diagnosticList(warnings, 'warning', 'warnings'),
    element(
      'footer',
      {},
      element('p', { className: 'status' }, historyOf(entry)),
      outputs.length > 0 && fileList(outputs, hasOnlyOldFiles(entry) ? 'last good files' : 'files'),
    ),
  );
  return element('article', { className: `card ${status}` }, status !== 'failed' && previewOf(entry, open), body);
}
