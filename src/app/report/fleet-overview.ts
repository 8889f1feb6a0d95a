import { UserError } from '../../errors/user-error.js';
import type {
  CategoryCounts,
  FleetOverview,
  FleetQuery,
  FleetSpider,
  ProjectOverview,
  StateCounts,
} from '../../model/fleet-views.js';
import { CATEGORIES, SPIDER_STATES } from '../../model/spider-states.js';
import { matcher } from '../../text/word-search.js';
import { unknownSpider } from '../definitions/catalogue.js';
import { unknownProject } from '../definitions/known-projects.js';
import type { FleetSnapshot } from './read-fleet.js';

const DEFAULT_LIMIT = 200;
const MOST_CAUSES = 50;
const NAMES_OF_CAUSE = 5;

function tallyOf(spiders: readonly FleetSpider[]): FleetOverview['matching'] {
  const counts = Object.fromEntries([...SPIDER_STATES, 'attention'].map((state) => [state, 0])) as StateCounts;
  const categories = Object.fromEntries(CATEGORIES.map((category) => [category, 0])) as CategoryCounts;
  for (const { state, attention, category } of spiders) {
    counts[state] += 1;
    categories[category] += 1;
    if (attention) counts.attention += 1;
  }
  return { counts: { ...counts, all: spiders.length }, categories };
}

/** A project that cannot be read needs attention even if none of its spiders is known. */
function totalsOf(
  { projects, spiders }: FleetSnapshot,
  { counts, categories } = tallyOf(spiders),
): FleetOverview['matching'] {
  const unseen = projects.filter(
    ({ project, fault }) => fault !== null && !spiders.some((row) => row.project === project && row.attention),
  );
  return { counts: { ...counts, attention: counts.attention + unseen.length }, categories };
}

/** Throws for a project that is not there. */
export function narrowedTo(fleet: FleetSnapshot, project: string | undefined): FleetSnapshot {
  if (project === undefined) return fleet;
  const names = fleet.projects.map((each) => each.project);
  if (!names.includes(project)) throw unknownProject(project, names);
  const isOwn = (each: { readonly project: string }): boolean => each.project === project;
  return {
    at: fleet.at,
    projects: fleet.projects.filter(isOwn),
    spiders: fleet.spiders.filter(isOwn),
    causes: fleet.causes.filter(isOwn),
    hookWarnings: fleet.hookWarnings.filter(isOwn),
  };
}

function spidersLike({ spiders, causes }: FleetSnapshot, like: string): FleetSpider[] {
  const [project, spider = ''] = like.split('/');
  const names = new Set(
    causes.find((cause) => cause.project === project && cause.spiders.includes(spider))?.spiders ?? [spider],
  );
  return spiders.filter((row) => row.project === project && names.has(row.spider));
}

function spidersMatching(spiders: readonly FleetSpider[], typed: string): FleetSpider[] {
  const matches = matcher(typed);
  return spiders.filter(({ spider, reason, detail, tags, warnings, mute }) =>
    matches(spider, reason, detail, mute?.note ?? null, ...tags, ...warnings.map(({ message }) => message)),
  );
}

export function fleetOverview(whole: FleetSnapshot, query: FleetQuery): FleetOverview {
  const { state, category, match, like, limit = DEFAULT_LIMIT, offset = 0 } = query;
  const fleet = narrowedTo(whole, query.project);
  const alike = like ? spidersLike(fleet, like) : fleet.spiders;
  const matching = match ? spidersMatching(alike, match) : alike;
  const passing = matching.filter(
    (row) =>
      (state === undefined || (state === 'attention' ? row.attention : row.state === state)) &&
      (category === undefined || row.category === category),
  );
  const tally = tallyOf(fleet.spiders);
  return {
    at: fleet.at,
    ...totalsOf(fleet, tally),
    matching: matching === fleet.spiders ? tally : tallyOf(matching),
    causes: fleet.causes
      .slice(0, MOST_CAUSES)
      .map((cause) => ({ ...cause, spiders: cause.spiders.slice(0, NAMES_OF_CAUSE) })),
    total: passing.length,
    spiders: passing.slice(offset, offset + limit),
    warnings: fleet.projects.flatMap(({ fault, warnings }) => fault ?? warnings),
    faults: fleet.projects.flatMap(({ project, fault }) => (fault === null ? [] : { project, fault })),
    hookWarnings: fleet.hookWarnings,
  };
}

export function projectOverviews(fleet: FleetSnapshot): ProjectOverview[] {
  return fleet.projects.map(({ project, fault }) => ({ project, ...totalsOf(narrowedTo(fleet, project)), fault }));
}

export function requireMembers(fleet: FleetSnapshot, project: string, names: readonly string[]): void {
  const { spiders, projects } = narrowedTo(fleet, project);
  const fault = projects[0]?.fault;
  if (fault) throw new UserError(fault);
  const known = new Set(spiders.map(({ spider }) => spider));
  const stranger = names.find((name) => !known.has(name));
  if (stranger !== undefined)
    throw unknownSpider(
      project,
      stranger,
      [...known].map((name) => ({ name })),
    );
}
