import { UserError } from '../../errors/user-error.js';
import type { CrawlChoice } from '../../model/crawl-views.js';

export function parseCrawlChoice(typed: string): CrawlChoice {
  const word = typed.trim().toLowerCase();
  if (word === 'latest' || word === 'published' || word === 'trial') return word;
  if (/^\d{1,15}$/.test(word)) return Number(word);
  throw new UserError(`${JSON.stringify(typed)} names no crawl; give latest, published, trial or a crawl's number`);
}
