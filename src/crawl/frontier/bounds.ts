import type { Definition } from '../../model/definition.js';
import { type Exclusions, exclusionsOf } from './exclusions.js';
import { type Scope, scopeOf } from './scope.js';
import { trapIn } from './traps.js';

const SIGNS_OUT =
  /[/?&=](?:(?:wp|user|customer)[-_]?)?(?:(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion)(?:\.\w+)?(?:[/?&=;]|$)/i;

/** Where a definition lets a crawl go. The crawl and the URL test both ask here, so they cannot disagree. */
export class Bounds {
  readonly exclusionOf: Exclusions;
  readonly #inScope: Scope;
  readonly #hasLogin: boolean;

  constructor(definition: Definition) {
    this.#hasLogin = definition.settings?.SESSION !== undefined;
    this.#inScope = scopeOf(definition);
    this.exclusionOf = exclusionsOf(definition);
  }

  /** Why a link there, or a redirect from `from`, is not followed, or null. */
  objectionTo(url: URL, from?: string, mayLeave = false): string | null {
    if (this.#hasLogin && SIGNS_OUT.test(url.pathname + url.search)) return 'it would end the saved login';
    const isOwn =
      mayLeave || this.#inScope(url.hostname) || (from !== undefined && new URL(from).hostname === url.hostname);
    return isOwn ? (trapIn(url) ?? this.exclusionOf(url)) : `${url.hostname} is not in allowed_domains`;
  }
}
