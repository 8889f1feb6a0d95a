import type { VNode } from 'preact';
import type { FleetOverview, StateCounts } from '../../../model/fleet-views.js';
import { SPIDER_STATES } from '../../../model/spider-states.js';
import { counted, grouped } from '../../../text/wording.js';
import { type Address, linkTo, setQuery } from '../../address.js';
import { source } from '../../connection/api.js';
import { liveStatus } from '../../connection/live-events.js';
import { useApi } from '../../connection/use-api.js';
import { Card } from '../../parts/card.js';
import { Tile } from '../../parts/figures.js';
import { Chips, SearchBox } from '../../parts/filters.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { StartButton } from '../controls.js';
import { ProjectSelect } from '../project-select.js';
import { RunTable } from '../run/run-table.js';
import { SpiderTable } from './spider-table.js';

const PAGE_SIZE = 50;
const FILTERS = ['attention', ...SPIDER_STATES] as const;

function Totals({ counts }: { counts: StateCounts }): VNode {
  const worded = (states: readonly (keyof StateCounts)[]): string =>
    states
      .filter((state) => counts[state] > 0)
      .map((state) => `${counts[state]} ${state.replace('-', ' ')}`)
      .join(', ');
  return (
    <div class="tiles">
      <Tile
        label="Need attention"
        value={counts.attention}
        tone="bad"
        note={worded(['held', 'broken', 'invalid', 'degraded', 'overdue'])}
      />
      <Tile label="Running" value={counts.running} tone="busy" note={worded(['paused', 'waiting', 'queued'])} />
      <Tile label="Healthy" value={counts.ok} tone="good" />
      <Tile label="Spiders" value={counts.all} note={worded(['not-run', 'new', 'inactive'])} />
    </div>
  );
}

/** Live runs, and each project's latest if it was cut short. */
function OpenRuns({ project }: { project: string | undefined }): VNode | null {
  const { live = [], latest = [] } = liveStatus.value ?? {};
  const cutShort = latest.filter(
    (run) => run.status !== 'finished' && !live.some((other) => other.project === run.project),
  );
  const runs = [...live, ...cutShort].filter((run) => !project || run.project === project);
  if (runs.length === 0) return null;
  const queued = runs.filter(({ inQueue }) => inQueue).length;
  return (
    <Card
      title="Unfinished runs"
      note={queued > 0 && `${grouped(queued)} in the queue`}
      tools={<a href={linkTo(['runs'], { project })}>All runs</a>}
    >
      <RunTable runs={runs} size={5} />
    </Card>
  );
}

function Spiders({
  fleet,
  query,
  showProject,
}: {
  fleet: FleetOverview;
  query: Address['query'];
  showProject: boolean;
}): VNode {
  const { counts, spiders, total } = fleet;
  const choices = [
    { value: '', label: 'All', count: counts.all },
    ...FILTERS.map((value) => ({
      value,
      label: value === 'attention' ? 'needs attention' : value.replace('-', ' '),
      count: counts[value],
    })),
  ];
  return (
    <Card
      title="Spiders"
      note="Those that need attention come first"
      tools={
        <SearchBox
          label="Filter by name, tag or cause"
          value={query.q ?? ''}
          onChange={(q) => setQuery({ q, page: null })}
        />
      }
    >
      <div class="padded">
        <Chips
          label="State"
          choices={choices}
          value={query.state ?? ''}
          onChange={(state) => setQuery({ state, page: null })}
        />
      </div>
      {spiders.length > 0 ? (
        <SpiderTable spiders={spiders} showProject={showProject} />
      ) : (
        <Empty title="No spider matches">
          <a href={linkTo([], { project: query.project })}>Clear the filters</a>
        </Empty>
      )}
      <Pager page={pageIn(query)} size={PAGE_SIZE} total={total} onPage={(page) => setQuery({ page: page + 1 })} />
    </Card>
  );
}

export function FleetPage({ query }: { query: Address['query'] }): VNode {
  const projects = useApi(source('GET /projects'), 'slow').data?.projects ?? [];
  const state = FILTERS.find((filter) => filter === query.state);
  const filters = {
    project: query.project,
    state,
    match: query.q,
    limit: PAGE_SIZE,
    offset: pageIn(query) * PAGE_SIZE,
  };
  const project = query.project ?? (projects.length === 1 ? projects[0]?.project : undefined);
  return (
    <>
      <Heading
        title="Fleet"
        note={
          project
            ? `Project ${project}`
            : projects.length > 1 && `${counted(projects.length, 'project')}; choose one to start it`
        }
      >
        <ProjectSelect projects={projects} chosen={query.project} />
        {project && <StartButton project={project} due look="" label="Start due" />}
        {project && <StartButton project={project} look="primary" label="Start all" />}
      </Heading>
      <Loaded from={source('GET /fleet', {}, filters)}>
        {(fleet) => (
          <>
            {fleet.warnings.length > 0 && (
              <Notice
                tone="warn"
                title={counted(fleet.warnings.length, 'warning')}
                lines={fleet.warnings.slice(0, 5)}
              />
            )}
            {fleet.counts.all > 0 && <Totals counts={fleet.counts} />}
            <OpenRuns project={query.project} />
            {fleet.counts.all > 0 ? (
              <Spiders fleet={fleet} query={query} showProject={!project} />
            ) : (
              <div class="card">
                <Empty title="No spiders yet">
                  Add a site with <code>crawlctl add {project ?? 'PROJECT'} URL</code>, bring definitions in with{' '}
                  <code>crawlctl import</code>, or try <code>crawlctl demo</code>.
                </Empty>
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
