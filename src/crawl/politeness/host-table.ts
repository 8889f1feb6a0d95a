import { HostPace } from './host-pace.js';

const REMEMBERED_HOSTS = 1000;

/** A host's rate limit, or a site's. */
export interface Limit {
  readonly name: string;
  readonly pace: HostPace;
  /** Set while other spiders keep this one waiting. */
  waitingSince: number | null;
  askAgainAt: number;
}

export interface Host<Waiter> extends Limit {
  readonly waiters: Waiter[];
  /** What a request must pass: the host itself, and its site if it has one. Empty until the site is known. */
  limits: readonly Limit[];
}

export interface HostTableParts<Waiter> {
  siteOf(host: string): Promise<string> | null;
  onSiteKnown(): void;
  isIdle(host: Host<Waiter>): boolean;
  onForget(limit: Limit): void;
  fail(error: unknown): void;
}

function newLimit(name: string): Limit {
  return { name, pace: new HostPace(), waitingSince: null, askAgainAt: 0 };
}

/** The hosts that a scheduler knows, and their sites. Idle ones are forgotten when there are many. */
export class HostTable<Waiter> {
  readonly #parts: HostTableParts<Waiter>;
  readonly #hosts = new Map<string, Host<Waiter>>();
  readonly #sites = new Map<string, Limit>();

  constructor(parts: HostTableParts<Waiter>) {
    this.#parts = parts;
  }

  get limits(): Limit[] {
    return [...this.#hosts.values(), ...this.#sites.values()];
  }

  named(name: string): Host<Waiter> {
    const known = this.#hosts.get(name);
    if (known) return known;
    if (this.#hosts.size >= REMEMBERED_HOSTS) this.#forgetIdle();
    const host: Host<Waiter> = { ...newLimit(name), waiters: [], limits: [] };
    this.#hosts.set(name, host);
    const finding = this.#parts.siteOf(name);
    if (finding === null) host.limits = [host];
    else finding.then((site) => this.#join(host, site)).catch(this.#parts.fail);
    return host;
  }

  #join(host: Host<Waiter>, name: string): void {
    const site = this.#sites.get(name) ?? newLimit(name);
    this.#sites.set(name, site);
    host.limits = [host, site];
    this.#parts.onSiteKnown();
  }

  #forgetIdle(): void {
    const inUse = new Set<Limit>();
    for (const host of this.#hosts.values()) {
      if (this.#parts.isIdle(host)) this.#forget(this.#hosts, host);
      else for (const limit of host.limits) inUse.add(limit);
    }
    for (const site of this.#sites.values()) if (!inUse.has(site)) this.#forget(this.#sites, site);
  }

  #forget(known: Map<string, Limit>, limit: Limit): void {
    known.delete(limit.name);
    this.#parts.onForget(limit);
  }
}
