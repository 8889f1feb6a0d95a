import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { QueuedPage } from '../../dataset/page.js';
import type { Definition } from '../../model/definition.js';
import { Enqueuer } from '../frontier/enqueuer.js';
import type { Frontier } from '../frontier/frontier.js';
import type { PageRecorder } from '../frontier/page-recorder.js';
import { nextHop } from './list-page.js';

/** Follows an entry's redirects to any site. A spider's pages stay within its domains. */
export class ListEnqueuer extends Enqueuer {
  readonly #frontier: Frontier;
  readonly #hasScope: boolean;

  constructor(definition: Definition, checkpoint: Checkpoint, frontier: Frontier, recorder: PageRecorder) {
    super(definition, checkpoint, frontier, recorder);
    this.#frontier = frontier;
    this.#hasScope = Boolean(definition.allowed_domains?.length || definition.start_urls?.length);
  }

  override objectionTo(url: URL, from?: QueuedPage): string | null {
    return this.#hasScope ? super.objectionTo(url, from) : null;
  }

  override addRedirect(url: URL, from: QueuedPage): void {
    this.#frontier.addRedirect(nextHop(url, from));
  }

  override claimLanding(url: URL, from: QueuedPage): QueuedPage | null {
    return this.#frontier.claim(nextHop(url, from));
  }
}
