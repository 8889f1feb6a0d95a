import type { VNode } from 'preact';
import { type Address, runLink } from '../../address.js';

export const LOG_FRAME_ID = 'run-log';

/** A job's log, one attempt's part of it, or a hook's log. */
export interface LogChoice {
  readonly spider?: string | null | undefined;
  readonly attempt?: number | null | undefined;
  readonly hook?: string | undefined;
}

/** Keeps the page's other choices. */
export function logLink(run: string, query: Address['query'], { spider, attempt, hook }: LogChoice): string {
  return runLink(run, { ...query, spider, attempt, hook });
}

/** Only a click moves the reader to the log. A reload leaves them where they were, and Back returns them to the link. */
export function showLog({ currentTarget: link, ctrlKey, metaKey, shiftKey }: MouseEvent): void {
  if (ctrlKey || metaKey || shiftKey || !(link instanceof HTMLAnchorElement)) return;
  const left = location.hash;
  const returnToLink = (): unknown => location.hash === left && link.focus({ preventScroll: true });
  const moveToLog = (): void => {
    const frame = document.getElementById(LOG_FRAME_ID);
    frame?.focus({ preventScroll: true });
    frame?.scrollIntoView({ block: 'nearest' });
    addEventListener('hashchange', returnToLink, { once: true });
  };
  // Not before the address has changed, which is when the place that Back returns to is noted.
  if (link.hash === left) moveToLog();
  else addEventListener('hashchange', moveToLog, { once: true });
}

interface Props {
  run: string;
  query: Address['query'];
  of: LogChoice;
  look?: string;
}

export function LogLink({ run, query, of, look = 'button' }: Props): VNode {
  return (
    <a class={look} href={logLink(run, query, of)} onClick={showLog}>
      {of.attempt ? `Log ${of.attempt}` : 'Log'}
    </a>
  );
}
