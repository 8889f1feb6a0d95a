import type { VNode } from 'preact';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { useApi } from '../../connection/use-api.js';
import { Card } from '../../parts/card.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty } from '../../parts/notices.js';
import { ProjectSelect } from '../project-select.js';
import { RunTable } from './run-table.js';

const LISTED = 200;

export function RunsPage({ query }: { query: Address['query'] }): VNode {
  const { project } = query;
  const projects = useApi(source('GET /projects'), 'once').data?.projects ?? [];
  return (
    <>
      <Heading title="Runs" note="Started from here, from a terminal, by cron or by a schedule">
        <ProjectSelect projects={projects} chosen={project} />
      </Heading>
      <Loaded from={source('GET /runs', {}, { project, limit: LISTED })}>
        {({ runs }) => (
          <Card title="History" note={runs.length === LISTED && `The newest ${LISTED}`}>
            {runs.length > 0 ? (
              <RunTable runs={runs} size={25} query={query} />
            ) : (
              <Empty title="Nothing has run yet">
                Start a project from the <a href="#/">fleet</a>, or with{' '}
                <code>parallel-crawl {project ?? 'PROJECT'}</code>.
              </Empty>
            )}
          </Card>
        )}
      </Loaded>
    </>
  );
}
