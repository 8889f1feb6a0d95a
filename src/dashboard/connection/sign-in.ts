import { type Signal, signal } from '@preact/signals';
import { KEY_REFUSED, keepKey, signInFault } from './key.js';
import { asRequestError, send } from './request.js';

/** The key of a sign-in link is being checked. */
export const followingLink: Signal<boolean> = signal(false);

/** A key is kept only once the server has taken it. */
export async function signIn(key: string): Promise<void> {
  signInFault.value = null;
  try {
    await send('/runs?limit=1', { key });
    keepKey(key);
  } catch (error) {
    const { status, message } = asRequestError(error);
    signInFault.value = status === 401 ? KEY_REFUSED : message;
  }
}

export function keyInLink(link: string): string | null {
  return new URLSearchParams(/#(key=.*)/.exec(link)?.[1]).get('key');
}

/** Signs in from `#key=…`, and takes the key out of the address bar. */
export async function takeKeyFromAddress(): Promise<void> {
  const key = keyInLink(location.hash);
  if (key === null) return;
  history.replaceState(null, '', '#/');
  followingLink.value = true;
  await signIn(key);
  followingLink.value = false;
}
