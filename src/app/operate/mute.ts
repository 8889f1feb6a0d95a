import { UserError } from '../../errors/user-error.js';
import type { MuteReply, MuteRequest, UnmuteReply } from '../../model/api.js';
import { isoTime } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import { muteOf, putMute } from '../../store/mute-records.js';
import type { Store } from '../../store/store.js';
import { parseDeadline } from '../../text/deadline.js';
import { checkedName } from '../../text/names.js';
import { localTime } from '../../text/wording.js';
import { unknownSpider } from '../definitions/catalogue.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { loadProject } from '../definitions/load-project.js';
import { situationsIn } from '../report/situations.js';

const LONGEST_NOTE = 500;
const DAY_ALONE = /^\d{4}-\d\d-\d\d$/;

/** Each once. A name that was only ever given to a command is known from its runs, and any other is an error. */
async function knownNames(
  workspace: Workspace,
  store: Store,
  project: string,
  names: readonly string[],
): Promise<string[]> {
  await projectsToShow(workspace, store, checkedName('project', project));
  const { spiders } = await loadProject(workspace, store, project, {});
  const known = new Set(situationsIn(workspace, store, project, spiders).map(({ spider }) => spider));
  const wanted = [...new Set(names.map((name) => checkedName('spider', name)))];
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown !== undefined) throw unknownSpider(project, unknown, spiders);
  return wanted;
}

function endOf(typed: string, label: string, now: number): number {
  const until = parseDeadline(DAY_ALONE.test(typed.trim()) ? `${typed.trim()}T00:00` : typed, label, now);
  if (until <= now) throw new UserError(`${label}: ${localTime(until)} has passed; give a later time, or none`);
  return until;
}

/** All or none. To mute a muted spider replaces its end and its note. */
export async function muteSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  request: MuteRequest,
  untilLabel: string,
): Promise<MuteReply> {
  const now = Date.now();
  const until = request.until === undefined ? null : endOf(request.until, untilLabel, now);
  const note = request.note?.replace(/\s+/g, ' ').trim() || null;
  if (note && note.length > LONGEST_NOTE)
    throw new UserError(`the note has over ${LONGEST_NOTE} characters; shorten it`);
  const muted = await knownNames(workspace, store, project, request.spiders);
  store.writeTransaction(() => {
    for (const spider of muted) {
      putMute(store, project, spider, { since: muteOf(store, project, spider)?.since ?? now, until, note });
    }
  });
  return { project, muted, until: isoTime(until), note };
}

export async function unmuteSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  names: readonly string[],
): Promise<UnmuteReply> {
  const known = await knownNames(workspace, store, project, names);
  return store.writeTransaction(() => {
    const unmuted = known.filter((spider) => muteOf(store, project, spider));
    for (const spider of unmuted) putMute(store, project, spider, null);
    return { project, unmuted };
  });
}
