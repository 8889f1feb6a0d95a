import { SharedValue } from '../shared-value.js';

const STORED_AS = 'parallel-crawl.key';

/** Null while signed out. */
export const apiKey: SharedValue<string | null> = new SharedValue(localStorage.getItem(STORED_AS));
/** Whether the server turned the last key down. */
export const keyRefused: SharedValue<boolean> = new SharedValue(false);

export function signIn(key: string): void {
  localStorage.setItem(STORED_AS, key);
  keyRefused.set(false);
  apiKey.set(key);
}

export function signOut(): void {
  localStorage.removeItem(STORED_AS);
  apiKey.set(null);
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
