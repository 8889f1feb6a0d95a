import { randomBytes } from 'node:crypto';

export const TICKET_SECONDS = 30;
const MOST_TICKETS = 1000;

/** A browser saves a file as it arrives only by following a link, which can carry no key. A ticket stands in for it, once. */
export class Tickets<Grant> {
  readonly #open = new Map<string, { readonly grant: Grant; readonly expiresAt: number }>();
  readonly #now: () => number;

  constructor(now: () => number = (): number => performance.now()) {
    this.#now = now;
  }

  issue(grant: Grant): string {
    const [oldest = ''] = this.#open.keys();
    if (this.#open.size >= MOST_TICKETS) this.#open.delete(oldest);
    const ticket = randomBytes(24).toString('base64url');
    this.#open.set(ticket, { grant, expiresAt: this.#now() + TICKET_SECONDS * 1000 });
    return ticket;
  }

  redeem(ticket: string): Grant | null {
    const entry = this.#open.get(ticket);
    this.#open.delete(ticket);
    return entry && entry.expiresAt > this.#now() ? entry.grant : null;
  }
}
