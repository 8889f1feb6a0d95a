import type { VNode } from 'preact';
import { readableUrl } from '../../text/readable-url.js';
import { shortened } from '../../text/wording.js';

/** A crawled URL. Only http and https become links. */
export function WebLink({ url }: { url: string }): VNode {
  const text = shortened(readableUrl(url), 300);
  if (!/^https?:\/\//i.test(url)) return <span class="breakable">{text}</span>;
  return (
    <a class="breakable" href={url} target="_blank" rel="noopener noreferrer">
      {text}
    </a>
  );
}
