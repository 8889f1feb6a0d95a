import type { VNode } from 'preact';
import type { FleetOverview } from '../../../model/fleet-views.js';
import { counted, grouped } from '../../../text/wording.js';
import { type Address, linkTo } from '../../address.js';
import { source } from '../../connection/api.js';
import { liveStatus } from '../../connection/live-events.js';
import { useApi } from '../../connection/use-api.js';
import { Card } from '../../parts/card.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { pageIn } from '../../parts/pager.js';
import { StartButton } from '../controls.js';
import { ProjectSelect } from '../project-select.js';
import { RunTable } from '../run/run-table.js';
import { filtersIn } from './fleet-filters.js';
import { FleetTotals } from './fleet-totals.js';
import { SelectionBar } from './selection-bar.js';
import { SharedCauses } from './shared-causes.js';
import { PAGE_SIZE, SpidersCard } from './spiders-card.js';
import { useSelection } from './use-selection.js';

const MOST_LINES = 5;

/** Live runs, each project's latest if it was cut short, and earlier ones whose spiders nothing has run since. */
function UnfinishedRuns({ project }: { project: string | undefined }): VNode | null {
  const { live = [], latest = [], unfinished = [] } = liveStatus.value ?? {};
  const cutShort = [...latest.filter(({ status, trial }) => status !== 'finished' && !trial), ...unfinished];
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

function ProjectNotices({ fleet: { faults, warnings, hookWarnings } }: { fleet: FleetOverview }): VNode {
  const others = [
    ...hookWarnings.flatMap(({ project, warnings }) => warnings.map(({ message }) => `${project}: ${message}`)),
    ...warnings.filter((warning) => !faults.some(({ fault }) => fault === warning)),
  ];
  return (
    <>
      {faults.map(({ project, fault }) => (
        <Notice key={project} tone="bad" title={`Project ${project} cannot run`}>
          {fault}
        </Notice>
      ))}
      {others.length > 0 && (
        <Notice tone="warn" title={counted(others.length, 'warning')} lines={others.slice(0, MOST_LINES)} />
      )}
    </>
  );
}

function Fleet({
  fleet,
  query,
  project,
}: {
  fleet: FleetOverview;
  query: Address['query'];
  project: string | undefined;
}): VNode {
  const selection = useSelection(fleet.spiders);
  return (
    <>
      <ProjectNotices fleet={fleet} />
      {fleet.counts.all + fleet.counts.attention > 0 && <FleetTotals fleet={fleet} project={query.project} />}
      <UnfinishedRuns project={query.project} />
      <SharedCauses causes={fleet.causes} selection={selection} showProject={!project} />
      <SelectionBar selection={selection} />
      {fleet.counts.all > 0 && <SpidersCard fleet={fleet} query={query} selection={selection} showProject={!project} />}
      {fleet.counts.all + fleet.faults.length === 0 && (
        <div class="card">
          <Empty title="No spiders yet">
            <a href={linkTo(['add'], { project })}>Add a site by its address</a>, bring definitions in with{' '}
            <code>crawlctl import</code>, or try <code>crawlctl demo</code>.
          </Empty>
        </div>
      )}
    </>
  );
}

export function FleetPage({ query }: { query: Address['query'] }): VNode {
  const projects = useApi(source('GET /projects'), 'slow').data?.projects ?? [];
  const page = { ...filtersIn(query), limit: PAGE_SIZE, offset: pageIn(query) * PAGE_SIZE };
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
        <a class="button large" href={linkTo(['add'], { project })}>
          Add a site
        </a>
        {project && <StartButton project={project} due look="" label="Start due" />}
        {project && <StartButton project={project} look="primary" label="Start all" />}
      </Heading>
      <Loaded from={source('GET /fleet', {}, page)}>
        {(fleet) => <Fleet key={query.project} fleet={fleet} query={query} project={project} />}
      </Loaded>
    </>
  );
}
