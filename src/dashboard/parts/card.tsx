import type { ComponentChildren, VNode } from 'preact';

interface Props {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  /** For a body that is no table. */
  padded?: boolean;
  children: ComponentChildren;
}

export function Card({ title, note, tools, padded, children }: Props): VNode {
  return (
    <section class="card" aria-label={title}>
      <header class="row spread">
        <div>
          <h2>{title}</h2>
          {note && <p class="muted breakable">{note}</p>}
        </div>
        {tools}
      </header>
      {padded ? <div class="padded">{children}</div> : children}
    </section>
  );
}
