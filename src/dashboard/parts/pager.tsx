import type { VNode } from 'preact';
import { grouped } from '../../text/wording.js';

interface PagerProps {
  /** From 0. */
  page: number;
  size: number;
  total: number;
  onPage(page: number): void;
}

export function Pager({ page, size, total, onPage }: PagerProps): VNode | null {
  if (total <= size && page === 0) return null;
  const end = Math.min(total, (page + 1) * size);
  const pages = Math.max(1, Math.ceil(total / size));
  // Not `disabled`, which would take the keyboard's focus away.
  return (
    <div class="pager row spread">
      <span class="muted">
        {grouped(Math.min(page * size + 1, end))}–{grouped(end)} of {grouped(total)}
      </span>
      <span class="row">
        <button
          type="button"
          class="small"
          aria-disabled={page === 0}
          onClick={() => page > 0 && onPage(Math.min(page, pages) - 1)}
        >
          Previous
        </button>
        <button
          type="button"
          class="small"
          aria-disabled={end === total}
          onClick={() => end < total && onPage(page + 1)}
        >
          Next
        </button>
      </span>
    </div>
  );
}

/** An address counts pages from 1. */
export function pageIn(query: { readonly page?: string | undefined }): number {
  return Math.max(0, (Number.parseInt(query.page ?? '', 10) || 1) - 1);
}
