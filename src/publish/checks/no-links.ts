import type { Finding } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import type { CheckInput } from './check.js';
import { median } from './shares.js';
import { quoted } from './wording.js';

const REMEDY = 'see which of its links the rules take with crawlctl test {spider} URL';

/** A start page, sitemap or feed that always led to pages, and now leads to none. */
export function noLinks({ crawl, baseline }: CheckInput): Finding[] {
  const { usual } = baseline('no-links');
  const dead = Object.entries(crawl.starts ?? {}).flatMap(([url, now]) => {
    const before = usual.flatMap(({ starts }) => starts?.[url] ?? []);
    const isLost = (kind: 'all' | 'toItems'): boolean => {
      const alike = before.filter(({ byPreset }) => kind === 'all' || byPreset === now.byPreset);
      return now[kind] === 0 && alike.length > 0 && alike.every((links) => links[kind] > 0);
    };
    const kind = (['all', 'toItems'] as const).find(isLost);
    return kind ? { url, kind, usually: median(before.map((links) => links[kind])) } : [];
  });
  const [first] = dead;
  if (!first) return [];
  const others = dead.length > 1 ? `, and so do ${counted(dead.length - 1, 'other start page')}` : '';
  const message = `${quoted(first.url)} leads to no page ${first.kind === 'all' ? 'that the rules take' : 'with items'}${others}; usually to ${grouped(first.usually)}`;
  return [{ check: 'no-links', message, figure: { of: 'links', url: first.url, kind: first.kind }, remedy: REMEDY }];
}
