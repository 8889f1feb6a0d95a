import { Archive } from '../../dataset/archive/archive.js';
import { archiveFolder } from '../../dataset/archive/warc-files.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import type { Definition } from '../../model/definition.js';
import { parseRetention } from '../../text/duration.js';
import { markOf, withoutMark } from '../../text/url-marks.js';
import { withoutLogin } from '../../text/web-url.js';
import type { Fetcher, FetchRequest, FetchResponse } from '../fetch/fetcher.js';
import { loginOf } from '../login/crawl-cookies.js';
import { WithheldSecrets } from './withheld-secrets.js';

const DEFAULT_KEEP = '90d';
/** The body is kept decompressed, so these would no longer be true of it. A name with a colon is HTTP/2's. */
const OF_THE_WIRE = /^(?:content-encoding|transfer-encoding|content-length)$|:/;

const isRead = (status: number): boolean => status >= 200 && status < 300;
/** It tells of the site's trouble or mood, and not of the page. */
const isPassing = (status: number): boolean => status >= 400 && status !== 404 && status !== 410;

/** Keeps what a fetcher gets in the spider's archive. */
class ArchivingFetcher implements Fetcher {
  readonly #live: Fetcher;
  readonly #archive: Archive;
  readonly #secrets: WithheldSecrets;
  #isClosed = false;

  constructor(live: Fetcher, archive: Archive, secrets: WithheldSecrets) {
    this.#live = live;
    this.#archive = archive;
    this.#secrets = secrets;
  }

  get capacity(): number {
    return this.#live.capacity;
  }

  async fetch(request: FetchRequest): ReturnType<Fetcher['fetch']> {
    if (this.#isClosed) return this.#live.fetch(request);
    const key = this.#secrets.keyOf(request);
    const listed: string[] = [];
    const listing = request.listing && {
      ...request.listing,
      take(urls: readonly string[]): void {
        for (const url of urls) listed.push(url);
        request.listing?.take(urls);
      },
    };
    const answer = await this.#live.fetch({ ...request, listing, headers: this.#headersFor(key, request) });
    try {
      if (answer.ok && !this.#isClosed) this.#keep(key, request, answer, listed);
    } catch (error) {
      throw explainStorageFault(error, this.#archive.folder);
    }
    return answer;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#archive.close();
    await this.#live.close();
  }

  /** A 304 has no body, so a request is conditional only on the version that the archive has. */
  #headersFor(key: string, { headers = {} }: FetchRequest): FetchRequest['headers'] {
    const { 'if-none-match': etag, 'if-modified-since': date, ...others } = headers;
    const capture = (etag ?? date) === undefined ? undefined : this.#archive.find(key);
    const kept = capture && isRead(capture.status) ? JSON.parse(capture.headers ?? '{}') : {};
    return (etag === undefined ? kept['last-modified'] === date : kept.etag === etag) ? headers : others;
  }

  #keep(key: string, { url, kind }: FetchRequest, answer: FetchResponse, listed: readonly string[]): void {
    const secrets = this.#secrets;
    if (isPassing(answer.status) && !isPassing(this.#archive.find(key)?.status ?? answer.status)) return;
    const { status, headers, body } = secrets.hideIn(answer);
    const own = Object.entries(headers).filter(([name]) => !OF_THE_WIRE.test(name));
    const length = status === 304 ? undefined : String(body.length);
    const address = withoutLogin(answer.url);
    const hasLanded = !answer.listing && withoutMark(answer.url) !== withoutMark(url);
    const keys = hasLanded ? [key, secrets.keyOf({ url: answer.url })] : [key];
    const mark = secrets.hide(markOf(url)) || undefined;
    const listing = answer.listing && { ...answer.listing, urls: listed.map((one) => secrets.hide(withoutLogin(one))) };
    this.#archive.put(
      secrets.hide(address.replace(/#.*/, '')),
      { keys, kind, hadLogin: address !== answer.url || undefined, mark, listing },
      { status, headers: { ...Object.fromEntries(own), 'content-length': length }, body },
    );
  }
}

/** Opens the archive, drops what has passed its retention, and gives a function that makes a fetcher add to it. */
export async function startArchiving(
  definition: Definition,
  spiderFolder: string,
  say: (line: string) => void,
): Promise<(live: Fetcher) => Fetcher> {
  const { settings } = definition;
  const folder = archiveFolder(spiderFolder);
  const keptMs = 1000 * parseRetention(settings?.ARCHIVE_KEEP ?? DEFAULT_KEEP, 'ARCHIVE_KEEP');
  const secrets = new WithheldSecrets(definition, (await loginOf(settings))?.secrets);
  try {
    const archive = new Archive(folder, say);
    archive.expire(Date.now() - keptMs);
    return (live) => new ArchivingFetcher(live, archive, secrets);
  } catch (error) {
    throw explainStorageFault(error, folder);
  }
}
