import type { DeliveryResult } from '../../model/delivery.js';
import { counted, listed } from '../../text/wording.js';

function grouped(
  results: readonly DeliveryResult[],
  keyOf: (result: DeliveryResult) => string,
): [DeliveryResult, DeliveryResult[]][] {
  const groups = new Map<string, [DeliveryResult, DeliveryResult[]]>();
  for (const result of results) {
    const group = groups.get(keyOf(result)) ?? [result, []];
    group[1].push(result);
    groups.set(keyOf(result), group);
  }
  return [...groups.values()];
}

const spidersOf = (results: readonly DeliveryResult[]): string => listed(results.map(({ spider }) => spider));

/** A line for each destination that got something. */
export function deliveryLines(results: readonly DeliveryResult[]): string[] {
  const sent = results.filter((result) => result.sent > 0);
  return grouped(sent, ({ destination, unit }) => `${destination} ${unit}`).map(([{ destination, unit }, own]) => {
    const total = own.reduce((sum, result) => sum + result.sent, 0);
    return `Sent ${counted(total, unit)} to ${destination}, from ${spidersOf(own)}.`;
  });
}

/** A line for each cause. */
export function owedLines(results: readonly DeliveryResult[]): string[] {
  const owed = results.filter(({ fault }) => fault !== null);
  return grouped(owed, ({ destination, fault }) => `${destination} ${fault}`).map(
    ([{ destination, fault }, own]) => `Delivery of ${spidersOf(own)} to ${destination} failed: ${fault}`,
  );
}
