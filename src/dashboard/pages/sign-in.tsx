import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { signInFault } from '../connection/key.js';
import { keyInLink, signIn } from '../connection/sign-in.js';
import { Notice } from '../parts/notices.js';

export function SignIn(): VNode {
  const fault = signInFault.value;
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <form
      class="card sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = String(new FormData(event.currentTarget).get('key')).trim();
        void signIn(keyInLink(typed) ?? typed);
      }}
    >
      <div class="padded stack">
        <h1>Sign in</h1>
        {fault && <Notice tone="bad" title={fault} />}
        <p class="muted">
          Open the link that <code>crawlctl serve</code> printed, or paste the key: the value of{' '}
          <code>PARALLEL_CRAWL_API_KEY</code>, or else the text in the key file that the server names as it starts.
        </p>
        <div class="row">
          <input
            ref={field}
            class="wide"
            type="password"
            name="key"
            aria-label="API key"
            placeholder="API key"
            autocomplete="current-password"
            pattern="[ -~]+"
            required
          />
          <button type="submit" class="primary">
            Sign in
          </button>
        </div>
      </div>
    </form>
  );
}
