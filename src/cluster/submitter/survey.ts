import type { ClusterAddress, WorkerFacts } from '../../model/cluster.js';
import { VERSION } from '../../model/version.js';
import { ClusterDatabase } from '../database/cluster-database.js';
import { explainFault } from '../database/faults.js';
import { liveWorkers } from '../database/worker-registry.js';
import { clusterSlots } from '../policy.js';

/** Who is there, for a run's plan. Throws a UserError if the cluster cannot be used. */
export async function surveyCluster(address: ClusterAddress): Promise<{ workers: WorkerFacts[]; slots: number }> {
  const database = await ClusterDatabase.open(address);
  try {
    const workers = (await liveWorkers(database)).map(({ load: _load, jobs: _jobs, ...facts }) => facts);
    return { workers: workers.sort((a, b) => a.name.localeCompare(b.name)), slots: clusterSlots(workers, VERSION) };
  } catch (error) {
    throw explainFault(error, database.label);
  } finally {
    await database.close();
  }
}
