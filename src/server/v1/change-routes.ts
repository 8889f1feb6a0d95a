import * as z from 'zod';
import { openChanges } from '../../app/delivery/open-changes.js';
import { withoutSecrets } from '../../crawl/fetch/secret-texts.js';
import { parseExactly, stringifyExactly } from '../../dataset/exact-json.js';
import { changeJson, type StoredChange } from '../../dataset/feed/read-changes.js';
import { CHANGE_OPS, type Change } from '../../model/delivery.js';
import { MB } from '../../model/units.js';
import { flag, listOf, maybeText, text, time } from '../../model/view-parts.js';
import { secretFinder } from '../secret-censor.js';
import { type Api, count } from './typed-routes.js';

const MOST_BYTES = 4 * MB;

const change = z.object({
  cursor: text,
  op: z.enum(CHANGE_OPS),
  spider: text,
  id: text.describe('The same for every change of one item'),
  url: maybeText,
  at: time,
  item: z.record(text, z.any()).nullable().describe('Null when it is gone'),
});

/** A change that holds no secret keeps every digit of its numbers. */
async function shown(api: Api, project: string, stored: readonly StoredChange[]): Promise<Change[]> {
  const secretsOf = secretFinder(api);
  const changes: Change[] = [];
  for (const one of stored) {
    const json = changeJson(one);
    const plain: Change = JSON.parse(json);
    const masked = withoutSecrets(plain, await secretsOf(project, one.spider));
    changes.push(masked === plain ? (parseExactly(json) as Change) : masked);
  }
  return changes;
}

export function registerChangeRoutes(api: Api): void {
  api.route('GET /projects/:project/changes', {
    summary: 'Each new, changed and gone item that was published after a cursor, oldest first',
    query: z.strictObject({
      spider: z.string().max(10_000).describe('Only these, with commas between them').optional(),
      after: z.string().max(200).describe('The cursor of the last change that you have').optional(),
      limit: count(1, 10_000, 'At most this many; 1,000 by default. A page also ends at about 4 MB'),
    }),
    reply: z.object({
      project: text,
      changes: listOf(change),
      cursor: maybeText.describe('For the next request'),
      more: flag,
      warnings: listOf(text),
    }),
    serialize: stringifyExactly,
    async answer({ params, query: { spider, after, limit = 1000 } }) {
      const spiders = spider?.split(',') ?? [];
      const reader = await openChanges(api.workspace, api.store, { project: params.project, spiders, after });
      try {
        const { project, warnings } = reader;
        const changes = await shown(api, project, reader.next({ changes: limit, bytes: MOST_BYTES }));
        const more = reader.next({ changes: 1, bytes: 0 }).length > 0;
        return { project, changes, cursor: changes.at(-1)?.cursor ?? (after?.trim() || null), more, warnings };
      } finally {
        reader.close();
      }
    },
  });
}
