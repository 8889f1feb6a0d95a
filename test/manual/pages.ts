import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/commands.js';

const FENCED = /^```(\w*)\n(.*?)^```$/gms;

export const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const read = (path: string) => readFileSync(join(root, path), 'utf8');
export const prose = (page: string) => read(page).replace(FENCED, '');

export function fencedBlocks(page: string) {
  return [...read(page).matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
}

export function codeBlocks(page: string, ...languages: string[]) {
  return fencedBlocks(page).flatMap(({ language, code }) => (languages.includes(language) ? code : []));
}
