import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { readableUrl } from '../../../text/readable-url.js';

interface Props {
  label: string;
  placeholder: string;
  action: string;
  url: string | undefined;
  busy?: boolean;
  onSubmit(url: string): void;
}

export function UrlForm({ label, placeholder, action, url, busy = false, onSubmit }: Props): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current) field.current.value = readableUrl(url ?? '');
  }, [url]);
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit(String(new FormData(event.currentTarget).get('url')).trim());
      }}
    >
      <input
        ref={field}
        class="wide"
        name="url"
        inputMode="url"
        autocapitalize="off"
        spellcheck={false}
        aria-label={label}
        placeholder={placeholder}
      />
      <button type="submit" class="primary" aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}
