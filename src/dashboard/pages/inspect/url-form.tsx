import type { VNode } from 'preact';

interface Props {
  label: string;
  placeholder: string;
  action: string;
  url: string | undefined;
  busy?: boolean;
  onSubmit(url: string): void;
}

export function UrlForm({ label, placeholder, action, url, busy = false, onSubmit }: Props): VNode {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit(String(new FormData(event.currentTarget).get('url')).trim());
      }}
    >
      <input
        key={url}
        class="wide"
        name="url"
        inputMode="url"
        autocapitalize="off"
        spellcheck={false}
        aria-label={label}
        placeholder={placeholder}
        defaultValue={url}
      />
      <button type="submit" class="primary" aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}
