import type { HookView } from '../../model/run-views.js';
import { isoTime } from '../../model/units.js';
import { hookLogFile, runLogDir, type Workspace, workspacePath } from '../../model/workspace.js';
import { hooksOf, isUnfinishedHook } from '../../store/hook-records.js';
import type { Store } from '../../store/store.js';
import { isAbandoned } from './owed-hooks.js';

/** In the order in which they run. One that a killed `accept` left is interrupted, though no run's end has recorded that. */
export function hookViewsOf(workspace: Workspace, store: Store, run: string): HookView[] {
  const rows = hooksOf(store, run).sort((a, b) => Number(a.hook === 'afterRun') - Number(b.hook === 'afterRun'));
  return rows.map((row) => {
    const { hook, spider, startedAt, seconds, exitCode, detail } = row;
    const state = isUnfinishedHook(row) && isAbandoned(workspace, row) ? 'interrupted' : row.state;
    const file = hookLogFile(runLogDir(workspace, row.project, run), hook, spider);
    const log = startedAt === null ? null : workspacePath(workspace, file);
    return { hook, spider, state, startedAt: isoTime(startedAt), seconds, exitCode, detail, log };
  });
}
