import type { SpiderSummary } from '../model/project.js';
import { type FieldPath, wordPath } from './problem.js';

const CRAWLER_KEYS = ['allowed_domains', 'extraUrls', 'exclusionPatterns', 'rules', 'sections', 'callbacks'];
/** The supervisor reads these, whatever runs the spider. */
const FLEET_SETTINGS = ['DELTAFETCH_ENABLED', 'CLOUDFLARE_ENABLED', 'BROWSER_ENABLED'];
/** Scrapy is given these too, but has no such settings. */
const NOT_SCRAPYS = [
  'MAX_PAGES_PER_SECOND',
  'MAX_CRAWL_DELAY',
  'KEEP_JUNK',
  'ARCHIVE',
  'ARCHIVE_KEEP',
  'ALLOW_PRIVATE_ADDRESSES',
  'CHROMIUM_PATH',
];

/** Why a key that was just set will not reach what runs the spider, if it will not. */
export function unseenKeyWarning(
  path: FieldPath,
  { command, scrapy }: Pick<SpiderSummary, 'command' | 'scrapy'>,
): string | null {
  const [key = '', setting = ''] = path.map(String);
  const lead = `${wordPath(path)} has no effect`;
  if (key === 'args') {
    if (command === null) return `${lead}, because the built-in crawler takes no arguments`;
    return command.includes('{args}') ? null : `${lead} until the spider's command has {args} in it`;
  }
  if (command === null) return null;
  if (CRAWLER_KEYS.includes(key))
    return `${lead}, because a command runs this spider; only the built-in crawler reads it`;
  if ((key !== 'settings' && key !== 'maxUrls') || FLEET_SETTINGS.includes(setting)) return null;
  if (scrapy)
    return NOT_SCRAPYS.includes(setting) ? `${lead}, because Scrapy has no such setting; use one of its own` : null;
  return `${lead}, because a command runs this spider and never sees it; put it in the command, or use --scrapy`;
}
