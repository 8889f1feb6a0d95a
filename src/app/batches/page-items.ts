import type { ItemBatches } from '../../dataset/queries/item-batches.js';
import type { Workspace } from '../../model/workspace.js';
import { listedPages } from './view-pages.js';

const BATCH_CHARACTERS = 65_536;

/** A project's listed pages as lines of JSON, with the field names of an article spider's items. */
export async function* pageItems(workspace: Workspace, project: string, since?: number): ItemBatches {
  let lines: string[] = [];
  let characters = 0;
  for (const page of listedPages(workspace, project)) {
    const { url, finalUrl, title, text, markdown, language, tags, policy, gone, fetchedAt } = page;
    if (since !== undefined && !(Date.parse(fetchedAt) >= since)) continue;
    const line = JSON.stringify({
      url,
      final_url: finalUrl,
      title,
      content: text,
      markdown,
      language,
      tags,
      policy,
      gone,
      scraped_at: fetchedAt,
    });
    lines.push(line);
    characters += line.length;
    if (characters < BATCH_CHARACTERS) continue;
    yield lines;
    [lines, characters] = [[], 0];
  }
  yield lines;
}
