import { RANKS } from '../../../avatar/rank.ts';
import type { Diagnostic } from '../../../core/errors.ts';
import { type OutputReport, titleOf } from '../../../core/report.ts';
import { element } from './element.ts';
import { type Entry, nameOf, PLATFORMS, type Platform, type Ranks } from './entry.ts';
import { formatBytes, formatCount, formatDate, formatTime } from './format.ts';

/** The statistics that a card shows, where the asset has them. Each is also its own noun. */
const COUNTS = ['splats', 'triangles', 'strokes', 'points', 'materials', 'bones'];

const urlOf = ({ path }: OutputReport): string => path.split('/').map(encodeURIComponent).join('/');

/** The still picture, which gives way to the turntable while it is pointed at. */
function preview({ outputs, name, stats }: Entry): HTMLElement {
  const [still, turntable] = ['png', 'turntable'].map((kind) => outputs.find((output) => output.kind === kind));
  const first = still ?? turntable;
  if (!first) return element('div', { className: 'preview absent' }, stats.format ?? 'no preview');
  const image = element('img', { src: urlOf(first), alt: `Preview of ${name}` });
  const link = element('a', { className: 'preview', href: urlOf(first) }, image);
  if (still && turntable) {
    link.append(element('span', { className: 'turns' }, '360°'));
    for (const [event, output] of Object.entries({
      pointerenter: turntable,
      focus: turntable,
      pointerleave: still,
      blur: still,
    })) {
      link.addEventListener(event, () => image.setAttribute('src', urlOf(output)));
    }
  }
  return link;
}

function rankBadges(ranks: Ranks): HTMLElement {
  const badges = (Object.keys(PLATFORMS) as Platform[]).map((platform) => {
    const limits = ranks[`${platform}LimitedBy`] ?? [];
    const title = `Estimated performance rank${limits.length > 0 ? `, limited by ${limits.join(', ')}` : ''}`;
    const className = `rank rank-${RANKS.indexOf(ranks[platform])}`;
    return element('span', { className, title }, `${PLATFORMS[platform]} `, element('b', {}, ranks[platform]));
  });
  return element('p', { className: 'ranks' }, ...badges);
}

const diagnostic = ({ code, message }: Diagnostic, className: string): HTMLElement =>
  element('p', { className }, element('code', {}, code), ' ', message);

function warningList([first, ...others]: Diagnostic[]): HTMLElement[] {
  const more = others.map((warning) => diagnostic(warning, 'warning'));
  const summary = element('summary', {}, formatCount(others.length, 'more warnings'));
  return [diagnostic(first, 'warning'), ...(others.length > 0 ? [element('details', {}, summary, ...more)] : [])];
}

function fileList({ outputs, bytes, status }: Entry): HTMLElement {
  const files = formatCount(outputs.length, status === 'failed' ? 'earlier files' : 'files');
  const rows = outputs.map((output) =>
    element(
      'li',
      {},
      element('a', { href: urlOf(output) }, nameOf(output.path)),
      element('span', {}, formatBytes(output.bytes)),
    ),
  );
  const summary = element('summary', {}, `${files} · ${formatBytes(bytes)}`);
  return element('details', { className: 'files' }, summary, element('ul', {}, ...rows));
}

function historyOf({ builtAt, buildMs, failedAt }: Entry): string {
  const built = builtAt && `built ${formatDate(builtAt)}${buildMs === null ? '' : ` in ${formatTime(buildMs)}`}`;
  return failedAt ? `failed ${formatDate(failedAt)}${built ? `; last ${built}` : ''}` : (built ?? '');
}

export function cardOf(entry: Entry): HTMLElement {
  const { name, job, input, status, stats, ranks, warnings, error, outputs } = entry;
  const counts = COUNTS.flatMap((key) =>
    typeof stats[key] === 'number' && stats[key] > 0 ? formatCount(stats[key], key) : [],
  );
  const facts = [stats.format ?? [], counts].flat().map((fact) => element('span', {}, fact));
  const cause = error && { ...error, message: error.message.replace(`${titleOf(entry)}: `, '') };
  const body = element(
    'div',
    { className: 'body' },
    element('h2', {}, name),
    element(
      'p',
      { className: 'place', title: input },
      element('b', {}, job),
      element('span', {}, element('bdi', {}, input)),
    ),
    cause !== null && diagnostic(cause, 'cause'),
    facts.length > 0 && element('p', { className: 'facts' }, ...facts),
    ranks && rankBadges(ranks),
    ...(warnings.length > 0 ? warningList(warnings) : []),
    element(
      'footer',
      {},
      element('span', { className: 'status' }, historyOf(entry)),
      outputs.length > 0 && fileList(entry),
    ),
  );
  return element('article', { className: `card ${status}` }, status !== 'failed' && preview(entry), body);
}
