import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { readableUrl } from '../../../text/readable-url.js';
import { grouped } from '../../../text/wording.js';
import { WebLink } from '../../parts/web-link.js';
import { type Item, isUrl } from './item-text.js';

function Value({ value }: { value: unknown }): VNode {
  if (isUrl(value)) return <WebLink url={readableUrl(value)} />;
  return typeof value === 'string' && value.trim() !== '' ? (
    <bdi>{value}</bdi>
  ) : (
    <code>{JSON.stringify(value, null, 2)}</code>
  );
}

export function WholeItem(props: { item: Item; number: number; onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // A running crawl may put another item in its place.
  const [item] = useState(props.item);
  const [isJson, setJson] = useState(false);
  const title = `Item ${grouped(props.number)}`;
  return (
    <dialog ref={dialog} class="whole-item" aria-label={title} onClose={props.onClose}>
      <form method="dialog" class="row spread">
        <h2>{title}</h2>
        <span class="row">
          <button type="button" class="small" aria-pressed={isJson} onClick={() => setJson(!isJson)}>
            As JSON
          </button>
          <button type="submit" class="small">
            Close
          </button>
        </span>
      </form>
      {isJson ? (
        <pre>{JSON.stringify(item, null, 2)}</pre>
      ) : (
        <dl class="facts">
          {Object.entries(item).flatMap(([field, value]) => [
            <dt key={`name ${field}`}>{field}</dt>,
            <dd key={`value ${field}`}>
              <Value value={value} />
            </dd>,
          ])}
        </dl>
      )}
    </dialog>
  );
}
