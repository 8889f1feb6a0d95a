import { type Signal, signal } from '@preact/signals';

const STORED_AS = 'parallel-crawl.key';

/** Null while signed out. */
export const apiKey: Signal<string | null> = signal(localStorage.getItem(STORED_AS));
/** Why the last try at signing in failed, or why the server signed us out. */
export const signInFault: Signal<string | null> = signal(null);
export const KEY_REFUSED = 'The server refused that key';

// The browser tells every other tab when one signs in or out.
addEventListener('storage', () => {
  apiKey.value = localStorage.getItem(STORED_AS);
});

export function keepKey(key: string): void {
  localStorage.setItem(STORED_AS, key);
  signInFault.value = null;
  apiKey.value = key;
}

export function signOut(): void {
  localStorage.removeItem(STORED_AS);
  apiKey.value = null;
}
