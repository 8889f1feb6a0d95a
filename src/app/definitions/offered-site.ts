// A site that a caller of the API adds. It passes the same limits as a change to a spider that has nothing yet.
import { UserError } from '../../errors/user-error.js';
import type { AddedSpider, OfferedSite, SitePreviewReply } from '../../model/site-preview.js';
import { articleSpider } from '../../spiders/preset.js';
import { wordPath } from '../../spiders/problem.js';
import { siteName, siteUrl } from '../../spiders/site-address.js';
import { spiderHealthOf } from '../../store/health-records.js';
import { projectsWithRuns } from '../../store/run-records.js';
import { addSites } from './add-sites.js';
import { standsAlone } from './additions.js';
import { openCatalogue } from './catalogue.js';
import type { EditorContext } from './editor/edit-definition.js';
import { refusalsOf } from './guard/change-guard.js';
import { ConflictError, RefusedError } from './guard/refused-error.js';
import { listIfUnknown } from './named-spiders.js';
import { previewSite } from './preview-site.js';
import { readProjectConfig } from './project-config.js';
import { isScrapaiCheckout } from './scrapai-checkout.js';

/** Throws unless the project can take it. Its name may still be taken. */
async function checkSite(
  { workspace, store, allowPrivate }: EditorContext,
  project: string,
  site: OfferedSite,
): Promise<{ name: string; isTaken: boolean }> {
  const url = siteUrl(site.url);
  const name = site.name ?? siteName(url);
  const { config: defaults } = await readProjectConfig(workspace, project);
  const refusals = refusalsOf({ definition: { name }, defaults }, { name, ...articleSpider(url) }, allowPrivate);
  if (refusals.length > 0) {
    const remedy = 'add it to another project, or with crawlctl add on the server';
    const problems = refusals.map(({ code, path, message }) => ({
      code,
      path: path[0] === 'start_urls' ? 'url' : wordPath(path),
      message: message.replace(/give settings a .*/, remedy),
    }));
    throw new RefusedError('', problems);
  }
  if (defaults.command !== undefined)
    throw new ConflictError(
      `the spiders of ${project} run its command, which takes no address; choose another project`,
    );
  await listIfUnknown(workspace, store, project, [name]);
  const { entries } = await openCatalogue(workspace, store, project, {}, defaults);
  // The first spider of our own would end the project's runs of ScrapAI's.
  const isInUse = entries.length > 0 || projectsWithRuns(store).includes(project);
  if (isScrapaiCheckout(workspace.home) && isInUse && !entries.some(standsAlone))
    throw new ConflictError(`the spiders of ${project} are ScrapAI's; choose another project`);
  const isTaken = entries.some((entry) => entry.name === name) || spiderHealthOf(store, project, name) !== undefined;
  return { name, isTaken };
}

export async function previewOfferedSite(
  context: EditorContext,
  project: string,
  site: OfferedSite,
  signal: AbortSignal,
): Promise<SitePreviewReply> {
  const { name, isTaken } = await checkSite(context, project, site);
  return { ...(await previewSite(context.workspace, project, site.url, { name, signal })), isTaken };
}

export async function addOfferedSite(context: EditorContext, project: string, site: OfferedSite): Promise<AddedSpider> {
  const { name, isTaken } = await checkSite(context, project, site);
  const [added] = isTaken ? [] : await addSites(context.workspace, context.store, project, [site.url], { name });
  if (added?.error) throw new UserError(added.error);
  if (added?.outcome !== 'added' || added.file === null)
    throw new ConflictError(`project ${project} already has a spider ${name}; give this one another name`);
  return { project, spider: name, url: added.url, file: added.file };
}
