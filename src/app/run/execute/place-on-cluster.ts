import type { Assignment } from '../../../cluster/messages.js';
import { ClusterLauncher, type ClusterRun } from '../../../cluster/submitter/cluster-launcher.js';
import type { JobFiles } from '../../../cluster/submitter/job-files.js';
import type { JobOutput } from '../../../fleet/job-output.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import { stopPolicyOf } from '../../../fleet/policy/run-settings.js';
import { jobLogPathOf } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import { rememberAddress, workspaceIdentity } from '../plan/cluster-access.js';
import type { ClusterPlan } from '../plan/plan-cluster.js';
import type { RunPlan } from '../plan/plan-run.js';
import { commandJobFiles, crawlJobFiles } from './cluster-job-files.js';
import type { JobData } from './job-data.js';
import type { Placement } from './placement.js';

export async function placeOnCluster(
  workspace: Workspace,
  plan: RunPlan & { readonly cluster: ClusterPlan },
  data: JobData,
  { warn, ...listener }: Pick<ClusterRun, 'notice' | 'giveUp'> & { warn(message: string): void },
): Promise<Placement> {
  const { project, request, cluster, fleet } = plan;
  const { resume, options = {} } = request;
  if (options.cluster && options.cluster !== request.defaultCluster) rememberAddress(workspace, cluster.address);

  let hasToldOfArchives = false;

  async function filesFor(job: FleetJob, output: JobOutput): Promise<JobFiles> {
    const { spider, template, cloudflare, incremental, memory, timeoutSeconds, variables, scrapy, limits } = job;
    const place = data.placeOf(job);
    const assigned = (work: Assignment['work']): Assignment => ({
      ...{ project, spider, run: place.run, work, cloudflare, incremental, memory, timeoutSeconds, variables, scrapy },
      stallSeconds: limits?.stallTimeout ?? fleet.settings.stallTimeout,
      maxMemoryMb: limits?.maxMemory ?? fleet.settings.maxMemory,
      stopPolicy: stopPolicyOf(fleet.settings),
    });
    if (template !== null)
      return commandJobFiles(assigned({ template }), place, job.writesOutput, () => data.prepare(job));
    const order = await data.orderFor(job);
    const { definition, fresh, limit } = order;
    const say = (line: string): void => void output.take('stdout', Buffer.from(`${line}\n`));
    if (definition.settings?.ARCHIVE && limit === null) {
      say('a worker keeps no archive, so this crawl cannot be replayed');
      if (!hasToldOfArchives)
        warn(`ARCHIVE has no effect on a cluster; run ${spider} and any other such spider with --no-cluster.`);
      hasToldOfArchives = true;
    }
    return crawlJobFiles(assigned({ definition, fresh, limit }), order, say);
  }

  const launcher = await ClusterLauncher.open({
    ...listener,
    address: cluster.address,
    waitSeconds: cluster.waitSeconds,
    workspace: workspaceIdentity(workspace),
    project,
    jobs: fleet.jobs,
    inherits: { ofAnyRun: resume !== undefined && jobLogPathOf(options) !== undefined, failures: !resume?.failed },
    filesFor,
  });
  return {
    launcher,
    start: () => launcher.start(),
    recorded: (event) => 'result' in event && launcher.recorded(event.result.spider),
    discard: (spider) => launcher.recorded(spider),
    close: () => launcher.close(),
  };
}
