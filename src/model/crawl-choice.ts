import type { CrawlChoice } from './crawl-views.js';
import { UserError } from './user-error.js';

export function parseCrawlChoice(typed: string): CrawlChoice {
  const word = typed.trim().toLowerCase();
  if (word === 'latest' || word === 'published' || word === 'trial') return word;
  if (/^\d{1,15}$/.test(word)) return Number(word);
  throw new UserError(`${JSON.stringify(typed)} names no crawl; give latest, published, trial or a crawl's number`);
}
