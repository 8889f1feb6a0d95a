import type { SitePreview } from '../../model/site-preview.js';
import type { Workspace } from '../../model/workspace.js';
import { articleSpider } from '../../spiders/preset.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import { siteName, siteUrl } from '../../spiders/site-address.js';
import { withoutPasswords } from '../../text/printable.js';
import { probe } from '../inspect/probe.js';
import { readProjectConfig } from './project-config.js';

export interface PreviewedSite extends SitePreview {
  readonly url: string;
  readonly name: string;
}

/** What the spider that `addSites` would write finds in its first few pages. Nothing is written or stored. */
export async function previewSite(
  workspace: Workspace,
  project: string,
  address: string,
  { name: chosen, signal }: { name?: string; signal?: AbortSignal } = {},
): Promise<PreviewedSite> {
  const url = siteUrl(address);
  const name = chosen ?? siteName(url);
  const { config } = await readProjectConfig(workspace, project);
  const definition = withProjectDefaults({ name, ...articleSpider(url) }, config);
  const preview = await probe({ task: 'preview', workspace, project, definition }, signal);
  return { url: withoutPasswords(url.href), name, ...preview };
}
