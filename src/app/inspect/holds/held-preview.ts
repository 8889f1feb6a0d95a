import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { quoteLongIntegers } from '../../../dataset/exact-json.js';
import type { ShownItem } from '../../../model/finding-views.js';
import type { HeldCrawl, HeldPreview } from '../../../model/held-crawl.js';
import type { Workspace } from '../../../model/workspace.js';
import { describeBreach } from '../../../publish/checks/wording.js';
import { itemsIn } from '../../../publish/files/item-lines.js';
import type { SpiderName } from '../../../text/names.js';
import { heldCrawlOf } from '../../operate/held-crawls.js';
import { NoCrawlError } from '../crawled-spiders.js';
import { shownItem } from './shown-item.js';

const SAMPLE_ITEMS = 3;

export function requireHeld(workspace: Workspace, { project, spider }: SpiderName): HeldCrawl {
  const held = heldCrawlOf(workspace, project, spider);
  if (!held) throw new NoCrawlError(`${project}/${spider} has no held crawl; see crawlctl report ${project}`);
  return held;
}

/** Only a file that the operator has edited is read to its end, to count what is left in it. */
export async function previewHeld(
  workspace: Workspace,
  name: SpiderName,
  secrets: readonly string[],
): Promise<HeldPreview> {
  const held = requireHeld(workspace, name);
  const file = resolve(workspace.home, held.file);
  const edited = Math.floor((await stat(file)).mtimeMs) > Date.parse(held.heldAt);
  const sample: ShownItem[] = [];
  let items = 0;
  for await (const { text } of itemsIn(file, 'refuse')) {
    items += 1;
    if (items <= SAMPLE_ITEMS) sample.push(shownItem(JSON.parse(quoteLongIntegers(text)), [], secrets));
    else if (!edited) break;
  }
  const { breaches, cause, warnings = [] } = held;
  const findings = [
    ...breaches.map(describeBreach),
    ...(cause ? [cause] : []),
    ...warnings.map(({ message }) => message),
  ];
  return { ...held, items: edited ? items : held.items, edited, findings, sample };
}
