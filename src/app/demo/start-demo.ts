import { createServer, type Server } from 'node:http';
import { relative } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import { chromiumInstallCommand, findChromium } from '../../machine/chromium.js';
import type { Definition } from '../../model/definition.js';
import type { Workspace } from '../../model/workspace.js';
import { listen } from './listen.js';
import { SAMPLES, type Sample } from './samples.js';
import { exampleFile, writeExamples } from './write-examples.js';

export interface ServedSite {
  readonly spider: string;
  readonly about: string;
  readonly origin: string;
  /** Where its definition expects it. This differs from `origin` when that port was taken. */
  readonly usualOrigin: string;
}

export interface Demo {
  readonly sites: readonly ServedSite[];
  /** What was left out, and why. */
  readonly notices: readonly string[];
  /** Points a definition at the sites as they are really served. Its file stays as it is. */
  adaptDefinition(definition: Definition): Definition;
  close(): void;
}

function chooseSamples(workspace: Workspace): { samples: Sample[]; notices: string[] } {
  const hasBrowser = findChromium() !== null;
  const possible = SAMPLES.filter(({ needsBrowser }) => hasBrowser || !needsBrowser);
  const samples = writeExamples(workspace, possible);
  if (samples.length === 0) {
    throw new UserError('this workspace has its own project called demo; run the demo in another with --home DIR');
  }
  const notices = SAMPLES.filter((sample) => !samples.includes(sample)).map((sample) =>
    possible.includes(sample)
      ? `${sample.name} is left out: ${relative(workspace.home, exampleFile(workspace, sample))} does not point at its sample site.`
      : `${sample.name} is left out: it needs Chromium (${chromiumInstallCommand()}).`,
  );
  return { samples, notices };
}

function adapt(definition: Definition, sites: readonly ServedSite[]): Definition {
  const moved = sites.reduce(
    (text, site) => text.replaceAll(site.usualOrigin, site.origin),
    JSON.stringify(definition),
  );
  const adapted: Definition = JSON.parse(moved);
  // No proxy elsewhere could reach this machine's loopback.
  return { ...adapted, settings: { ...adapted.settings, PROXY_TYPE: 'none' } };
}

/** Makes sure that the workspace has the demo's spiders, and serves their sites on loopback. */
export async function startDemo(workspace: Workspace, isRedesigned: () => boolean = () => false): Promise<Demo> {
  const { samples, notices } = chooseSamples(workspace);
  const servers: Server[] = [];
  const sites: ServedSite[] = [];
  const close = (): void => {
    for (const server of servers) server.close().closeAllConnections();
  };
  try {
    for (const { name, about, usualOrigin, createSite } of samples) {
      const server = createServer(createSite(isRedesigned));
      servers.push(server);
      const origin = await listen(server, Number(new URL(usualOrigin).port));
      sites.push({ spider: name, about, usualOrigin, origin });
    }
  } catch (error) {
    close();
    throw error;
  }
  return { sites, notices, adaptDefinition: (definition) => adapt(definition, sites), close };
}
