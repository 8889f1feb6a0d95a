import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { Settings } from '../../model/definition.js';
import { CookieStore } from '../fetch/cookie-store.js';
import type { CrawlLogin } from './crawl-login.js';

/** Undefined without SESSION, and then none of the code for logins is loaded. */
export async function loginOf(settings: Settings = {}): Promise<CrawlLogin | undefined> {
  if (settings.SESSION === undefined) return undefined;
  return new (await import('./crawl-login.js')).CrawlLogin(settings.SESSION, settings);
}

/** A crawl's cookies, which start from its login and are kept in its checkpoint. */
export class CrawlCookies {
  readonly store: CookieStore = new CookieStore();
  login: CrawlLogin | undefined;
  readonly #checkpoint: Checkpoint;
  #isLoaded = false;

  constructor(checkpoint: Checkpoint) {
    this.#checkpoint = checkpoint;
  }

  async load(settings: Settings | undefined): Promise<void> {
    const login = await loginOf(settings);
    this.login = login;
    const kept = this.#checkpoint.cookies().flatMap(({ content, isSealed }) => {
      const plain = isSealed ? login?.unseal(content) : !login && content;
      return plain ? JSON.parse(plain.toString()) : [];
    });
    await this.store.restore(kept);
    this.store.takeChanges();
    await login?.giveTo(this.store, kept.length > 0);
    this.#isLoaded = true;
  }

  /** Call before the checkpoint is saved. */
  keep(): void {
    if (!this.#isLoaded) return;
    for (const [domain, cookies] of this.store.takeChanges()) {
      const plain = Buffer.from(JSON.stringify(cookies));
      this.#checkpoint.putCookies(domain, {
        content: this.login?.seal(plain) ?? plain,
        isSealed: Number(!!this.login),
      });
    }
  }
}
