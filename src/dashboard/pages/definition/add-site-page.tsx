import type { VNode } from 'preact';
import type { Address } from '../../address.js';
import { Heading } from '../../parts/heading.js';

export function AddSitePage({ query }: { query: Address['query'] }): VNode {
  return <Heading title="Add a site" note={`Run crawlctl add ${query.project ?? 'PROJECT'} URL`} />;
}
