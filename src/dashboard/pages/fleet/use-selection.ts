import { useState } from 'preact/hooks';
import type { FleetQuery, FleetSpider } from '../../../model/fleet-views.js';
import { source } from '../../connection/api.js';
import { asRequestError } from '../../connection/request.js';
import { announce } from '../../parts/toasts.js';

/** The most that the server lists at once. */
const PAGE = 5000;

export interface Selection {
  readonly spiders: readonly FleetSpider[];
  has(entry: FleetSpider): boolean;
  set(entries: readonly FleetSpider[], isSelected: boolean): void;
  /** Selects these and no others, on whatever page they are. */
  setTo(filters: FleetQuery): Promise<void>;
  clear(): void;
}

export function keyOf({ project, spider }: FleetSpider): string {
  return `${project}/${spider}`;
}

async function allOf(filters: FleetQuery, offset = 0): Promise<FleetSpider[]> {
  const { spiders, total } = await source('GET /fleet', {}, { ...filters, limit: PAGE, offset }).read();
  return offset + PAGE < total ? [...spiders, ...(await allOf(filters, offset + PAGE))] : [...spiders];
}

/** It outlasts paging and filters. A spider is as it was when it was selected, unless it is among those `shown`. */
export function useSelection(shown: readonly FleetSpider[]): Selection {
  const [selected, setSelected] = useState<ReadonlyMap<string, FleetSpider>>(new Map());
  const fresh = new Map(shown.map((entry) => [keyOf(entry), entry]));
  return {
    spiders: [...selected].map(([key, entry]) => fresh.get(key) ?? entry),
    has: (entry) => selected.has(keyOf(entry)),
    set(entries, isSelected) {
      const next = new Map(selected);
      for (const entry of entries) {
        if (isSelected) next.set(keyOf(entry), entry);
        else next.delete(keyOf(entry));
      }
      setSelected(next);
    },
    setTo: (filters) =>
      allOf(filters).then(
        (entries) => setSelected(new Map(entries.map((entry) => [keyOf(entry), entry]))),
        (error) =>
          announce({ tone: 'bad', title: 'They could not be selected', detail: asRequestError(error).message }),
      ),
    clear: () => setSelected(new Map()),
  };
}
