import { UserError } from '../../../errors/user-error.js';
import { noteFailedStart } from '../../../store/health-records.js';
import type { Store } from '../../../store/store.js';
import { localTime } from '../../../text/wording.js';

/** A failed `scrapy list` keeps a run from starting, so there is no run to tell the report which spiders it missed. */
export class ListingFailure extends UserError {
  readonly #store: Store;
  readonly #project: string;
  readonly #spiders: readonly string[];

  constructor(fault: string, store: Store, project: string, spiders: readonly string[]) {
    super(fault);
    this.#store = store;
    this.#project = project;
    this.#spiders = spiders;
  }

  /** For a run that was meant to start, as opposed to a plan that someone only wanted to see. */
  putOnRecord(): void {
    const detail = `at ${localTime(Date.now())}, its run could not start: ${this.message}`;
    this.#store.writeTransaction(() => {
      for (const spider of this.#spiders) noteFailedStart(this.#store, this.#project, spider, detail);
    });
  }
}
