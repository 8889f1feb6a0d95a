import dns, { type LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';

/**
 * Node gives each of a host's addresses but the last only 250 ms to connect. That puts a distant site out of reach
 * when its last address is of a kind that this machine has no route to.
 */
export const PATIENT_CONNECT = { autoSelectFamilyAttemptTimeout: 3000 } as const;

const ANSWER_LIFE_MS = 30_000;
const REMEMBERED_NAMES = 1000;

const answers = new Map<string, { readonly addresses: Promise<LookupAddress[]>; readonly expiresAt: number }>();

/**
 * IPv4 comes first, since a broken IPv6 route would cost each connection the whole of its patience. The answer is kept
 * briefly, so that the rate limit, the address guard and the socket need one look-up between them.
 */
export function addressesOf(name: string): Promise<LookupAddress[]> {
  const known = answers.get(name);
  if (known && known.expiresAt > performance.now()) return known.addresses;
  const addresses = new Promise<LookupAddress[]>((resolve, reject) => {
    const options = { all: true, hints: dns.ADDRCONFIG, order: 'ipv4first' } as const;
    dns.lookup(name, options, (error, found) => (error ? reject(error) : resolve(found)));
  });
  addresses.catch(() => answers.delete(name));
  answers.delete(name);
  const [oldest = name] = answers.keys();
  if (answers.size >= REMEMBERED_NAMES) answers.delete(oldest);
  answers.set(name, { addresses, expiresAt: performance.now() + ANSWER_LIFE_MS });
  return addresses;
}

/** `addressesOf`, as a socket wants it. */
export const lookupName: LookupFunction = (name, { all }, callback) => {
  addressesOf(name).then(
    (found) => process.nextTick(callback, null, all ? found : found[0]?.address, found[0]?.family),
    (error) => process.nextTick(callback, error),
  );
};
