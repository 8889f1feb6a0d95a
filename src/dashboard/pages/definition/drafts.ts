// Unsaved text, kept for as long as the browser's tab is open and signed in.
import { effect } from '@preact/signals';
import { useState } from 'preact/hooks';
import type { SpiderName } from '../../../text/names.js';
import { apiKey } from '../../connection/key.js';

export interface Draft {
  readonly text: string;
  /** Of the file that it was begun from. */
  readonly version: string;
}

const PREFIX = 'parallel-crawl.draft ';

// A draft may hold a secret that was typed into it.
effect(() => {
  if (apiKey.value !== null) return;
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
});

export function useDraft({ project, spider }: SpiderName): [Draft | null, (draft: Draft | null) => void] {
  const key = `${PREFIX}${project}/${spider}`;
  const [draft, setDraft] = useState<Draft | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'));
  function keep(next: Draft | null): void {
    setDraft(next);
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
  }
  return [draft, keep];
}
