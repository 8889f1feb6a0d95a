import { expect, test } from 'vitest';
import { TICKET_SECONDS, Tickets } from '../../src/server/v1/tickets.js';

test('a ticket is good once, and not for long', () => {
  let now = 0;
  const tickets = new Tickets(() => now);
  const [first, second] = [tickets.issue('a'), tickets.issue('b')];
  expect([tickets.redeem(first), tickets.redeem(first), tickets.redeem('')]).toEqual(['a', null, null]);
  now = TICKET_SECONDS * 1000;
  expect(tickets.redeem(second)).toBeNull();
});
