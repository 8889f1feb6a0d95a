import * as z from 'zod';
import { projectsToShow } from '../../app/definitions/known-projects.js';
import { heldCrawlsIn } from '../../app/operate/held-crawls.js';
import { fleetOverview as overviewOf, projectOverviews } from '../../app/report/fleet-overview.js';
import { morningReport } from '../../app/report/morning-report.js';
import { projectReport } from '../../model/fleet-report.js';
import { fleetOverview, projectOverview } from '../../model/fleet-views.js';
import { heldCrawl } from '../../model/held-crawl.js';
import { workspaceStatus } from '../../model/run-views.js';
import { CATEGORIES, SPIDER_STATES } from '../../model/spider-states.js';
import { withCensoredCauses } from '../secret-censor.js';
import { type Api, count, name } from './typed-routes.js';

export function registerFleetRoutes(api: Api): void {
  const { route, views, workspace, store } = api;
  const censor = (answer: object): Promise<object> => withCensoredCauses(api, answer);
  const ofProject = { project: name.describe('Only this project').optional() };

  route('GET /projects', {
    summary: 'List the projects, with their spiders counted by state',
    reply: z.object({ projects: z.array(projectOverview) }),
    answer: async () => ({ projects: projectOverviews(await views.fleet()) }),
  });
  route('GET /fleet', {
    summary: 'List spiders, those that need attention first',
    query: z.strictObject({
      ...ofProject,
      state: z.enum([...SPIDER_STATES, 'attention']).optional(),
      category: z.enum(CATEGORIES).optional(),
      match: z.string().max(500).describe('Words in the name, a tag or the cause, in any order').optional(),
      like: z.string().max(500).describe('PROJECT/SPIDER: only those that share its cause').optional(),
      limit: count(0, 5000, '200 by default'),
      offset: count(0, 1e9, 'Spiders to pass over'),
    }),
    reply: fleetOverview,
    answer: async ({ query }) => overviewOf(await views.fleet(), query),
  });
  route('GET /status', {
    summary: "Show the live runs, and each project's latest",
    reply: workspaceStatus,
    shared: true,
    answer: () => views.status(),
  });
  route('GET /report', {
    summary: 'Say what broke, what recovered and what did not run',
    query: z.strictObject(ofProject),
    reply: z.object({ projects: z.array(projectReport), warnings: z.array(z.string()) }),
    censor,
    shared: true,
    answer: ({ query }) => morningReport(workspace, store, query),
  });
  route('GET /held', {
    summary: 'List the crawls that a safety check has held',
    query: z.strictObject(ofProject),
    reply: z.object({ held: z.array(heldCrawl) }),
    censor,
    shared: true,
    async answer({ query }) {
      const projects = await projectsToShow(workspace, store, query.project);
      return { held: projects.flatMap((project) => heldCrawlsIn(workspace, project)) };
    },
  });
}
