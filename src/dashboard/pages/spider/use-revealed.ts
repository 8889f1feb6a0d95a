import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** The least of a view that must be on screen for the reader to see that it has changed. */
const LEAST_VISIBLE = 160;

/** The tabs may be far below a link that opens one of them. This brings them into view, with the keyboard's focus. */
export function useRevealed(tabs: RefObject<HTMLElement | null>, view: string): void {
  const shown = useRef(view);
  useLayoutEffect(() => {
    const frame = tabs.current;
    if (!frame || shown.current === view) return;
    shown.current = view;
    const { top } = frame.getBoundingClientRect();
    if (top < 0 || top > innerHeight - LEAST_VISIBLE) frame.scrollIntoView({ block: 'start' });
    if (!frame.contains(document.activeElement))
      frame.querySelector<HTMLElement>('[aria-current]')?.focus({ preventScroll: true });
  }, [view]);
}
