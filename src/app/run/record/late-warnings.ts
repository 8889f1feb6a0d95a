// Hooks and deliveries end after the job that they follow, and then change its warnings.
import type { CheckName, Warning } from '../../../model/warnings.js';
import { replaceWarnings, type StoredHealth } from '../../../store/health-records.js';
import { jobOf, judgementOf, updateJob } from '../../../store/job-records.js';
import { muteOf, putMute } from '../../../store/mute-records.js';
import type { Store } from '../../../store/store.js';

export function amendJob(
  store: Store,
  run: string,
  spider: string,
  amend: (warnings: readonly Warning[]) => Warning[],
): void {
  const job = jobOf(store, run, spider);
  if (job) updateJob(store, run, spider, { warnings: JSON.stringify(amend(judgementOf(job).warnings)) });
}

/** A spider that was muted for this check's warning is unmuted once it has none left. */
export function amendHealth(store: Store, health: StoredHealth, check: CheckName, warnings: readonly Warning[]): void {
  const { project, spider } = health;
  const [latest, previous] = health.recent;
  if (JSON.stringify(warnings) !== JSON.stringify(health.warnings)) replaceWarnings(store, health, warnings);
  const hadFailed = [latest, previous].some((result) => result?.checks?.includes(check));
  const hasRecovered = hadFailed && latest?.reason === null && warnings.length === 0;
  if (hasRecovered && muteOf(store, project, spider)) putMute(store, project, spider, null);
}
