import { limitBehind } from '../machine/resources/process-limits.js';
import type { Contact } from '../model/contact.js';
import type { CrawlReport } from '../model/crawl-messages.js';
import { type Measurements, resultWithoutAttempt, type Slowdown } from '../model/jobs.js';
import type { JudgedBy } from '../model/warnings.js';
import { hostAndPort, isNetworkFault } from '../text/network-faults.js';
import { printable, withoutPasswords } from '../text/printable.js';
import { shortened } from '../text/wording.js';
import type { AttemptResult, FleetJob, OutputStream } from './launcher.js';
import { LineSplitter } from './line-splitter.js';
import { type JobExit, judge } from './policy/judge.js';
import { ScrapyLog } from './scrapy-log.js';
import { secretMask } from './secret-mask.js';
import type { SpiderLog } from './spider-log.js';

const LONGEST_QUOTE = 200;
/** Enough for a traceback to follow the error. */
const LAST_WORDS = 2000;

/** Takes whole lines. A promise asks for no more until it resolves. */
export type LineSink = (stream: OutputStream, lines: string, bytes: Buffer) => Promise<void> | undefined;

type AttemptFacts = JobExit & Partial<Pick<Measurements, 'seconds' | 'peakMemoryMb'>> & { readonly startedAt: number };

/** Takes in all that one attempt says: logs it, shows it, and judges the attempt by it. */
export class JobOutput {
  #stdoutBytes = 0;
  readonly #scrapy: ScrapyLog | null;
  readonly #log: SpiderLog | null;
  readonly #show: LineSink;
  readonly #splitters = { stdout: new LineSplitter(), stderr: new LineSplitter() };
  readonly #latest = { stdout: '', stderr: '' };
  #report: CrawlReport | null = null;
  #mask: ((lines: Buffer) => Buffer) | null = null;

  constructor(log: SpiderLog | null, show: LineSink, source: 'builtin' | 'command') {
    this.#log = log;
    this.#show = show;
    this.#scrapy = source === 'command' ? new ScrapyLog() : null;
  }

  get pages(): number | null {
    return this.#scrapy ? this.#scrapy.pages : (this.#report?.counts.pages ?? 0);
  }

  get items(): number | null {
    return this.#scrapy ? this.#scrapy.items : (this.#report?.counts.items ?? 0);
  }

  /** For how long its counts may stand still without that meaning anything. */
  get quietSeconds(): number {
    return this.#scrapy?.hasClosed ? Number.POSITIVE_INFINITY : (this.#scrapy?.secondsBetweenCounts ?? 0) * 1.5;
  }

  get slowed(): Slowdown | undefined {
    return this.#report?.type === 'progress' ? this.#report.slowed : undefined;
  }

  get contact(): Contact | undefined {
    return this.#scrapy ? this.#scrapy.contact : this.#report?.contact;
  }

  get result(): Extract<CrawlReport, { type: 'result' }> | null {
    return this.#report?.type === 'result' ? this.#report : null;
  }

  /** A failing program's last words are usually its reason. */
  get #lastLine(): string | null {
    const text = (this.#latest.stderr || this.#latest.stdout).trimEnd();
    const line = text.slice(text.lastIndexOf('\n') + 1).trim();
    return line ? shortened(printable(withoutPasswords(line.slice(0, LONGEST_QUOTE * 10))), LONGEST_QUOTE) : null;
  }

  /** From now on, these are masked in all that is logged, shown or quoted. */
  hide(secrets: readonly string[]): void {
    this.#mask = secretMask(secrets);
  }

  /** A promise asks for no more output until it resolves. */
  take(stream: OutputStream, chunk: Buffer): Promise<void> | undefined {
    if (stream === 'stdout') this.#stdoutBytes += chunk.length;
    return this.#pass(stream, this.#splitters[stream].take(chunk));
  }

  takeReport(report: CrawlReport): void {
    if (!this.result) this.#report = report;
  }

  /** Call once the job has said all that it will. */
  judge(job: Pick<FleetJob, 'spider'>, facts: AttemptFacts): AttemptResult {
    this.close();
    const { startedAt, exitCode = null, signal = null, seconds = 0, peakMemoryMb = null } = facts;
    const { pages, items, result: reported } = this;
    const logged = this.#scrapy?.failure ?? null;
    const stats = this.#scrapy?.stats ?? null;
    const blockedBy = facts.startError ? limitBehind(facts.startError) : undefined;
    const exit = blockedBy ? { ...facts, startError: `${facts.startError}; raise ${blockedBy}` } : facts;
    const evidence = { reported, logged, lastLine: this.#lastLine, mustReport: this.#scrapy === null };
    const result = {
      ...resultWithoutAttempt(job.spider, judge(exit, evidence)),
      ...{ exitCode, signal, seconds, pages, items, peakMemoryMb },
      output: reported?.output ?? null,
      changes: reported?.changes ?? null,
      warnings: reported?.warnings ?? [],
      judgedBy: (reported || !this.#scrapy ? 'crawl' : stats || logged ? 'log' : 'exit') as JudgedBy,
      stats,
    };
    const crawl = this.#scrapy?.crawl ?? null;
    const contact = this.contact ?? (this.#scrapy && result.reason === 'exit' ? this.#lostContact() : undefined);
    const unchecked = reported?.isUnchecked ? reported.counts : undefined;
    return { result, blockedBy, logged: crawl, contact, unchecked, startedAt, stdoutBytes: this.#stdoutBytes };
  }

  /** For a command that counts no requests, and whose last words blame the network. */
  #lostContact(): Contact | undefined {
    const words = withoutPasswords((this.#latest.stderr || this.#latest.stdout).slice(-LAST_WORDS));
    const cause = words.split('\n').findLast(isNetworkFault)?.trim();
    if (cause === undefined) return undefined;
    return { answered: 0, unanswered: 1, cause, host: hostAndPort(/\bhttps?:\/\/[^\s'">)]+/.exec(cause)?.[0]) };
  }

  close(): void {
    for (const stream of ['stdout', 'stderr'] as const) void this.#pass(stream, this.#splitters[stream].flush());
    this.#log?.close();
  }

  #pass(stream: OutputStream, written: Buffer | null): Promise<void> | undefined {
    if (!written) return undefined;
    const lines = this.#mask?.(written) ?? written;
    this.#log?.append(lines);
    const text = lines.toString();
    if (/\S/.test(text)) this.#latest[stream] = text;
    this.#scrapy?.read(text);
    return this.#show(stream, text, lines);
  }
}
