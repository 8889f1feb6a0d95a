import type { FleetOverview, FleetQuery } from '../../../model/fleet-views.js';
import { CATEGORIES, SPIDER_STATES } from '../../../model/spider-states.js';
import type { Address } from '../../address.js';
import { type Choice, LONGEST_SEARCH } from '../../parts/filters.js';

const STATES = ['attention', ...SPIDER_STATES] as const;
const LIVE_STATES = ['running', 'waiting', 'queued'] as const;

/** The address's `state` is a category, or else one of the finer states. */
export function filtersIn({ project, state, q, like }: Address['query']): FleetQuery {
  const category = CATEGORIES.find((each) => each === state);
  return {
    project,
    category,
    state: category ? undefined : STATES.find((each) => each === state),
    match: q?.slice(0, LONGEST_SEARCH),
    like,
  };
}

export function stateChoices({ counts, categories }: FleetOverview['matching'], { state }: FleetQuery): Choice[] {
  const states = new Set([...LIVE_STATES, ...(state && state !== 'attention' ? [state] : [])]);
  return [
    { value: '', label: 'All', count: counts.all },
    { value: 'attention', label: 'needs attention', count: counts.attention },
    ...CATEGORIES.map((value) => ({ value, label: value.replace('-', ' '), count: categories[value] })),
    ...[...states].map((value) => ({ value, label: value, count: counts[value] })),
  ];
}
