import TurndownService from 'turndown';
import { parseMarkup } from '../../markup/parse-markup.js';

// Turndown joins a parent's children in time that grows faster than their number.
const MAX_NODES = 60_000;

const turndown = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced', emDelimiter: '*' })
  .remove(['script', 'style', 'title'])
  .addRule('cell', {
    filter: ['td', 'th'],
    replacement: (content) => ` ${content.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|')} |`,
  })
  .addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content })
  .addRule('row', {
    filter: 'tr',
    replacement: (content, row) => {
      const isFirst = !row.previousElementSibling && row.closest('table')?.querySelector('tr') === row;
      return `|${content}\n${isFirst ? `|${' --- |'.repeat(row.children.length)}\n` : ''}`;
    },
  });

export function toMarkdown(html: string): string {
  if (html.length > MAX_NODES && parseMarkup(html).root.end > MAX_NODES) {
    throw new Error(`more than ${MAX_NODES} elements and texts to turn into Markdown`);
  }
  return turndown.turndown(html);
}
