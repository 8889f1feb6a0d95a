import type { Definition } from '../../model/definition.js';
import { type Exclusions, exclusionsOf } from './exclusions.js';
import { type Scope, scopeOf } from './scope.js';
import { trapIn } from './traps.js';

/** Where a definition lets a crawl go. The crawl and the URL test both ask here, so they cannot disagree. */
export class Bounds {
  readonly exclusionOf: Exclusions;
  readonly #inScope: Scope;

  constructor(definition: Definition) {
    this.#inScope = scopeOf(definition);
    this.exclusionOf = exclusionsOf(definition);
  }

  /** Why a link there, or a redirect from `from`, is not followed, or null. */
  objectionTo(url: URL, from?: string, mayLeave = false): string | null {
    const isOwn =
      mayLeave || this.#inScope(url.hostname) || (from !== undefined && new URL(from).hostname === url.hostname);
    return isOwn ? (trapIn(url) ?? this.exclusionOf(url)) : `${url.hostname} is not in allowed_domains`;
  }
}
