import bytes from 'bytes';
import type { Weight } from './report.ts';

/** A size as people type it, such as `100MB`, `1.5 GiB` or `512k`. As in VRChat's own figures, a kilobyte is 1024 bytes. */
export function parseSize(text: string): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) *([kmgt]?)(?:i?b)?$/i.exec(text.trim()) ?? [];
  return (amount ? bytes(`${amount}${unit}b`) : null) ?? undefined;
}

export const formatSize = (count: number): string =>
  bytes(Math.round(count), { decimalPlaces: 1, unitSeparator: ' ' }) ?? '';

export const formatWeight = ({ downloadBytes, videoBytes }: Weight): string =>
  `${formatSize(downloadBytes)} to download${videoBytes ? `, ${formatSize(videoBytes)} of video memory` : ''}`;
