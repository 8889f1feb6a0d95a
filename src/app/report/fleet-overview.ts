import { UserError } from '../../errors/user-error.js';
import type { FleetOverview, FleetQuery, FleetSpider, ProjectOverview, StateCounts } from '../../model/fleet-views.js';
import { SPIDER_STATES } from '../../model/spider-states.js';
import { unknownSpider } from '../definitions/catalogue.js';
import { unknownProject } from '../definitions/known-projects.js';
import type { DefinedProject } from './defined-projects.js';

const DEFAULT_LIMIT = 200;

export interface FleetSnapshot {
  readonly projects: readonly DefinedProject[];
  readonly spiders: readonly FleetSpider[];
}

function countStates(spiders: readonly FleetSpider[]): StateCounts {
  const counts = Object.fromEntries([...SPIDER_STATES, 'attention'].map((state) => [state, 0])) as StateCounts;
  for (const { state, attention } of spiders) {
    counts[state] += 1;
    if (attention) counts.attention += 1;
  }
  return { ...counts, all: spiders.length };
}

/** Throws for a project that is not there. */
export function narrowedTo(fleet: FleetSnapshot, project: string | undefined): FleetSnapshot {
  if (project === undefined) return fleet;
  const names = fleet.projects.map((each) => each.project);
  if (!names.includes(project)) throw unknownProject(project, names);
  return {
    projects: fleet.projects.filter((each) => each.project === project),
    spiders: fleet.spiders.filter((each) => each.project === project),
  };
}

export function fleetOverview(fleet: FleetSnapshot, query: FleetQuery): FleetOverview {
  const { state, limit = DEFAULT_LIMIT, offset = 0 } = query;
  const { projects, spiders } = narrowedTo(fleet, query.project);
  const text = query.match?.trim().toLowerCase();
  const passing = spiders.filter(
    (row) =>
      (state === undefined || (state === 'attention' ? row.attention : row.state === state)) &&
      (!text ||
        [row.spider, row.reason, row.detail, ...row.tags, ...row.warnings.map(({ message }) => message)]
          .join('\n')
          .toLowerCase()
          .includes(text)),
  );
  return {
    counts: countStates(spiders),
    total: passing.length,
    spiders: passing.slice(offset, offset + limit),
    warnings: projects.flatMap(({ fault, warnings }) => fault ?? warnings),
  };
}

export function projectOverviews(fleet: FleetSnapshot): ProjectOverview[] {
  return fleet.projects.map(({ project, fault }) => ({
    project,
    counts: countStates(fleet.spiders.filter((row) => row.project === project)),
    fault,
  }));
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
