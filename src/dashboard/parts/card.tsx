import type { ComponentChildren, VNode } from 'preact';

interface Props {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, tools, children }: Props): VNode {
  return (
    <section class="card" aria-label={title}>
      <header class="row spread">
        <div>
          <h2>{title}</h2>
          {note && <p class="muted breakable">{note}</p>}
        </div>
        {tools}
      </header>
      {children}
    </section>
  );
}
