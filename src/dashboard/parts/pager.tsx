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
  return (
    <div class="pager row spread">
      <span class="muted">
        {grouped(Math.min(page * size + 1, end))}–{grouped(end)} of {grouped(total)}
      </span>
      <span class="row">
        <button type="button" class="small" disabled={page === 0} onClick={() => onPage(page - 1)}>
          Previous
        </button>
        <button type="button" class="small" disabled={end === total} onClick={() => onPage(page + 1)}>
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
