import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { prepareAll, type Statements } from '../../dataset/statements.js';
import { explainStorageFault, isBusy } from '../../errors/storage-fault.js';
import { blockFor } from '../../machine/block-for.js';
import { openSqlite } from '../../machine/sqlite-driver.js';
import { maxInFlight, turnTime } from './rate.js';
import { MAX_RETRY_AFTER_MS } from './retry.js';

/** A spider that has been silent this long is taken for dead, and its limit and requests are forgotten. */
const SILENCE_MS = 3000;
const RECHECK_MS = 250;
const BUSY_RECHECK_MS = 20;
/** Each spider that has waited longer gets this much of a head start. */
const HEAD_START_MS = 10;
const LOCK_WAIT_MS = 1000;
const OPEN_ATTEMPTS = 100;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS users (host TEXT, spider TEXT, interval REAL NOT NULL, in_flight INTEGER NOT NULL,
    waiting_since REAL, seen_at REAL NOT NULL, PRIMARY KEY (host, spider)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS hosts (host TEXT PRIMARY KEY, turn_at REAL, closed_until REAL) WITHOUT ROWID;`;

const STATEMENTS = {
  others: `SELECT coalesce(max(interval), 0) AS interval, total(in_flight) AS inFlight,
    count(*) FILTER (WHERE waiting_since < ?) AS ahead FROM users
    WHERE host = ? AND spider != ? AND abs(seen_at - ?) < ${SILENCE_MS}`,
  host: 'SELECT turn_at AS turnAt, closed_until AS closedUntil FROM hosts WHERE host = ?',
  announce: 'INSERT OR REPLACE INTO users VALUES (?, ?, ?, ?, ?, ?)',
  take: 'INSERT INTO hosts (host, turn_at) VALUES (?, ?) ON CONFLICT DO UPDATE SET turn_at = excluded.turn_at',
  close: `INSERT INTO hosts (host, closed_until) VALUES (?, ?)
    ON CONFLICT DO UPDATE SET closed_until = excluded.closed_until`,
  beat: 'UPDATE users SET seen_at = ? WHERE spider = ?',
  leave: 'DELETE FROM users WHERE spider = ?',
  leaveHost: 'DELETE FROM users WHERE host = ? AND spider = ?',
};

/** One spider's use of a host, as the others are told of it. A site is told of like a host, under its own name. */
export interface HostUse {
  readonly host: string;
  readonly intervalMs: number;
  readonly inFlight: number;
  readonly waitingSince: number | null;
}

export interface Claim extends HostUse {
  /** How many of the spider's own requests in flight count against this one. */
  readonly heldBy: number;
}

interface Company {
  readonly interval: number;
  readonly inFlight: number;
  readonly ahead: number;
  readonly turnAt: number;
  readonly closedUntil: number;
}

/** Holds all spiders of a workspace to the strictest limit that any of them has for a host or a site. */
export class SharedLimits {
  readonly #database: Database.Database;
  readonly #spider: string;
  readonly #sql: Statements<typeof STATEMENTS>;
  readonly #claimAtomically: Database.Transaction<(claims: readonly Claim[], now: number) => number[]>;
  readonly #announced = new Set<string>();
  /** Hosts that nobody limits are looked up a few times a second, not for each request. */
  readonly #unlimitedUntil = new Map<string, number>();

  /** Times are those of `monotonicNow`. */
  constructor(folder: string, spider: string) {
    this.#database = open(folder);
    this.#spider = spider;
    this.#sql = prepareAll(this.#database, STATEMENTS);
    this.#claimAtomically = this.#database.transaction(this.#claim.bind(this));
    this.#unlessLocked(() => this.#sql.leave.run(spider));
  }

  /** Takes the next turn of all these at once and returns no wait, or returns how long to wait for each before asking again. */
  claim(claims: readonly Claim[], now: number): number[] {
    const waits = this.#unlessLocked(() =>
      claims.every((claim) => this.#isUnlimited(claim, now)) ? [] : this.#claimAtomically.immediate(claims, now),
    );
    return waits ?? [];
  }

  update(use: HostUse, now: number): void {
    if (use.intervalMs > 0 || this.#announced.has(use.host)) this.#unlessLocked(() => this.#announce(use, now));
  }

  /** Passes a Retry-After on to the other spiders. */
  closeHost(host: string, until: number): void {
    this.#unlessLocked(() => this.#sql.close.run(host, until));
  }

  /** When the Retry-After ends that any crawler was given for this host, one that has since ended too. */
  closedUntil(host: string, now: number): number {
    return this.#unlessLocked(() => this.#timesOf(host, now).closedUntil) ?? now;
  }

  /** Call about once a second. */
  heartbeat(now: number): void {
    if (this.#announced.size > 0) this.#unlessLocked(() => this.#sql.beat.run(now, this.#spider));
  }

  forget(host: string): void {
    this.#unlimitedUntil.delete(host);
    if (this.#announced.delete(host)) this.#unlessLocked(() => this.#sql.leaveHost.run(host, this.#spider));
  }

  close(): void {
    if (this.#announced.size > 0) this.#unlessLocked(() => this.#sql.leave.run(this.#spider));
    this.#database.close();
  }

  #isUnlimited(use: HostUse, now: number): boolean {
    if (use.intervalMs > 0) return false;
    if (now < (this.#unlimitedUntil.get(use.host) ?? 0)) return true;
    const company = this.#company(use, now);
    if (company.interval > 0 || company.closedUntil > now) return false;
    this.forget(use.host);
    this.#unlimitedUntil.set(use.host, now + RECHECK_MS);
    return true;
  }

  #claim(claims: readonly Claim[], now: number): number[] {
    const turns = claims.map((claim) => ({ claim, ...this.#nextTurn(claim, now) }));
    if (turns.some(({ wait }) => wait > 0)) {
      for (const claim of claims) this.#announce(claim, now);
      return turns.map(({ wait }) => Math.min(wait, RECHECK_MS));
    }
    for (const { claim, dueAt } of turns) {
      this.#sql.take.run(claim.host, turnTime(dueAt, now));
      this.#announce({ ...claim, inFlight: claim.inFlight + 1, waitingSince: null }, now);
    }
    return [];
  }

  #nextTurn(claim: Claim, now: number): { readonly dueAt: number; readonly wait: number } {
    const company = this.#company(claim, now);
    const interval = Math.max(company.interval, claim.intervalMs);
    const dueAt = Math.max(company.turnAt + interval, company.closedUntil);
    const isFull = company.inFlight + claim.heldBy >= maxInFlight(interval);
    return { dueAt, wait: Math.max(dueAt + company.ahead * HEAD_START_MS - now, isFull ? BUSY_RECHECK_MS : 0) };
  }

  #company({ host, waitingSince }: HostUse, now: number): Company {
    const others = this.#sql.others.get(waitingSince ?? now, host, this.#spider, now) as Company;
    return { ...others, ...this.#timesOf(host, now) };
  }

  #timesOf(host: string, now: number): Pick<Company, 'turnAt' | 'closedUntil'> {
    const times = this.#sql.host.get(host) as { turnAt: number | null; closedUntil: number | null } | undefined;
    // The clock restarts with the machine, so a time too far ahead is from before that.
    const upTo = (time: number | null | undefined, lead: number): number =>
      typeof time === 'number' && time <= now + lead ? time : Number.NEGATIVE_INFINITY;
    return {
      turnAt: upTo(times?.turnAt, SILENCE_MS),
      closedUntil: upTo(times?.closedUntil, MAX_RETRY_AFTER_MS + SILENCE_MS),
    };
  }

  #announce({ host, intervalMs, inFlight, waitingSince }: HostUse, now: number): void {
    this.#sql.announce.run(host, this.#spider, intervalMs, inFlight, waitingSince, now);
    this.#announced.add(host);
  }

  /** A spider that was frozen while it held the lock must not stop the rest, who still keep their own limits. */
  #unlessLocked<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (isBusy(error)) return undefined;
      throw explainStorageFault(error, this.#database.name);
    }
  }
}

function open(folder: string): Database.Database {
  const path = join(folder, 'host-limits-v1.db');
  for (let attempt = 1; ; attempt += 1) {
    let database: Database.Database | undefined;
    try {
      mkdirSync(folder, { recursive: true });
      database = openSqlite(path, { timeout: LOCK_WAIT_MS });
      database.pragma('synchronous = NORMAL');
      database.pragma('journal_mode = WAL');
      return database.exec(SCHEMA);
    } catch (error) {
      database?.close();
      // SQLite does not wait for the lock when several processes turn a new file to WAL at once.
      if (!isBusy(error) || attempt === OPEN_ATTEMPTS) throw explainStorageFault(error, path);
      blockFor(Math.random() * BUSY_RECHECK_MS);
    }
  }
}
