// A recrawl does not have the spider to itself, so it writes down what it finds, for whoever has the spider next.
import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Finding {
  readonly url: string;
  /** After redirects. */
  readonly landing: string;
  readonly at: number;
  readonly recipe: string;
  /** A page that is there has its items, unless they are known to be unchanged. */
  readonly isMissing: boolean;
  readonly items?: readonly Record<string, unknown>[] | undefined;
}

const folderIn = (spiderFolder: string): string => join(spiderFolder, 'recrawled');

/** The logs of the recrawls that have ended, oldest first. */
export function finishedLogs(spiderFolder: string): string[] {
  const folder = folderIn(spiderFolder);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.jsonl$/.test(name)) : [];
  return names.sort().map((name) => join(folder, name));
}

export class RecrawlLog {
  readonly #file: string;
  #pending: string[] = [];

  constructor(spiderFolder: string) {
    this.#file = join(folderIn(spiderFolder), 'unfinished.jsonl');
  }

  add(finding: Finding): void {
    this.#pending.push(JSON.stringify(finding));
  }

  flush(): void {
    if (this.#pending.length === 0) return;
    mkdirSync(dirname(this.#file), { recursive: true });
    // The first line break ends whatever half of a line a kill has left.
    appendFileSync(this.#file, `\n${this.#pending.join('\n')}\n`);
    this.#pending = [];
  }

  /** Only a whole recrawl tells a few withdrawn pages from a site that has lost them all. */
  finish(): void {
    if (existsSync(this.#file)) renameSync(this.#file, join(dirname(this.#file), `${Date.now()}.jsonl`));
  }
}
