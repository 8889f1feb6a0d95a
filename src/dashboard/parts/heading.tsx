import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';

interface Props {
  title: string;
  badge?: ComponentChildren;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

/** A page's title, which also names the tab, and its actions. */
export function Heading({ title, badge, note, children }: Props): VNode {
  useEffect(() => {
    document.title = `${title} · parallel-crawl`;
  }, [title]);
  return (
    <div class="row spread">
      <div>
        <div class="row">
          <h1>{title}</h1>
          {badge}
        </div>
        {note && <p class="muted breakable">{note}</p>}
      </div>
      <div class="row">{children}</div>
    </div>
  );
}
