import { type Signal, signal } from '@preact/signals';

const STORED_AS = 'parallel-crawl.key';

/** Null while signed out. */
export const apiKey: Signal<string | null> = signal(localStorage.getItem(STORED_AS));
/** Whether the server turned the last key down. */
export const keyRefused: Signal<boolean> = signal(false);

export function signIn(key: string): void {
  localStorage.setItem(STORED_AS, key);
  keyRefused.value = false;
  apiKey.value = key;
}

export function signOut(): void {
  localStorage.removeItem(STORED_AS);
  apiKey.value = null;
}

export function keyInLink(link: string): string | null {
  return new URLSearchParams(/#(key=.*)/.exec(link)?.[1]).get('key');
}

/** Signs in from `#key=…`, and takes the key out of the address bar. */
export function takeKeyFromAddress(): void {
  const key = keyInLink(location.hash);
  if (key === null) return;
  history.replaceState(null, '', '#/');
  signIn(key);
}
