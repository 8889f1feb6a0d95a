// The reader's place on a page: where it is scrolled to, and what has the keyboard's focus.
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { parseAddress } from './address.js';

const FOCUSABLE = 'a[href], button, input, select, textarea';
/** A page that has not grown tall enough by then never will. */
const LOADING_MS = 3000;
/** A spider's tabs are one page. */
const STEPS_OF_PAGE = 3;

const scrolledTo = new Map<string, number>();

function pageOf(fragment: string): string {
  return parseAddress(fragment).path.slice(0, STEPS_OF_PAGE).join('/');
}

/** The page is still loading, so it is scrolled again each time it grows. */
function scrollOnceTall(top: number): void {
  const growing = new ResizeObserver(() => {
    scrollTo(0, top);
    if (Math.abs(scrollY - top) < 1 && !document.querySelector('.loading')) growing.disconnect();
  });
  growing.observe(document.body);
  setTimeout(() => growing.disconnect(), LOADING_MS);
}

/** A new page begins at its top, and one that Back or Forward returns to where it was left. */
export function useKeptScroll(): void {
  // Before any other effect, so that the place is noted while the old page still stands.
  useLayoutEffect(() => {
    const follow = ({ oldURL }: HashChangeEvent): void => {
      const left = new URL(oldURL).hash;
      scrolledTo.set(left, scrollY);
      const top = history.state === 'seen' ? scrolledTo.get(location.hash) : undefined;
      history.replaceState('seen', '');
      if (top !== undefined) scrollOnceTall(top);
      else if (pageOf(left) !== pageOf(location.hash)) scrollTo(0, 0);
    };
    history.scrollRestoration = 'manual';
    history.replaceState('seen', '');
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
}

/** When a refresh moves or removes what has the focus, it goes back there, or to the nearest thing that is left. */
export function useKeptFocus(main: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const frame = main.current;
    if (!frame) return;
    let around: HTMLElement[] = [];
    const remember = (event: Event): void => {
      around = event.composedPath().filter((each): each is HTMLElement => each instanceof HTMLElement);
    };
    const forget = (): void => {
      around = [];
    };
    const changes = new MutationObserver(() => {
      if (document.activeElement !== document.body) return;
      const nearest = around.find(
        (each, index) => each.isConnected && (index === 0 || each === frame || each.querySelector(FOCUSABLE)),
      );
      const isItself = nearest === around[0] || nearest === frame;
      (isItself ? nearest : nearest?.querySelector<HTMLElement>(FOCUSABLE))?.focus({ preventScroll: true });
    });
    changes.observe(frame, { childList: true, subtree: true });
    frame.addEventListener('focusin', remember);
    // Whoever clicks on plain text has let go of the focus, and may be selecting that text.
    addEventListener('pointerdown', forget);
    return () => {
      changes.disconnect();
      frame.removeEventListener('focusin', remember);
      removeEventListener('pointerdown', forget);
    };
  }, []);
}
