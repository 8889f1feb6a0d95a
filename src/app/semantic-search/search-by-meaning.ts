import { findPages } from '../../dataset/pages/find-pages.js';
import type { PageStore } from '../../dataset/pages/page-store.js';
import { searchTerms } from '../../dataset/pages/search-terms.js';
import { nearestPages } from '../../dataset/vectors/nearest-pages.js';
import { PageReader } from '../../dataset/vectors/page-reader.js';
import { onOneLine } from '../../dataset/vectors/passages.js';
import { withVectorStore } from '../../dataset/vectors/vector-store.js';
import { vectorStoreFile } from '../../model/page-lists.js';
import type { PageHit } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { counted } from '../../text/wording.js';
import { projectsInScope } from '../batches/page-scope.js';
import { bestHits, filterOf, readPageStores, type SearchRequest } from '../batches/search-pages.js';
import { blendRanks } from './blend-ranks.js';
import { type Embedding, embedPages, type ProjectVectors } from './embed-pages.js';
import { embedQuery } from './embedder.js';
import type { Endpoint } from './endpoint.js';

export interface MeaningRequest extends SearchRequest {
  readonly endpoint: Endpoint;
  readonly signal?: AbortSignal | undefined;
  /** Takes over the embedding of pages. The search goes by the vectors that there are when it resolves. */
  readonly embedElsewhere?: (embedding: Embedding) => Promise<void>;
}

export interface MeaningResults {
  readonly results: PageHit[];
  readonly warnings: string[];
}

/** How many pages each ranking puts forward, unless more are asked for. */
const CANDIDATES = 50;

export function withProjectVectors<Result>(
  workspace: Workspace,
  project: string,
  pages: PageStore,
  work: (target: ProjectVectors) => Promise<Result>,
): Promise<Result> {
  const file = vectorStoreFile(workspace, project);
  return withVectorStore(file, (vectors) =>
    work({ project, reader: new PageReader(pages), vectors, isCopy: vectors.name !== file }),
  );
}

/** Ranks by vectors and words together, after embedding what the searched pages lack. */
export async function searchByMeaning(
  workspace: Workspace,
  store: Store,
  request: MeaningRequest,
): Promise<MeaningResults> {
  const { endpoint, notice, signal, embedElsewhere } = request;
  const terms = searchTerms(request.query);
  const projects = await projectsInScope(workspace, store, request);
  if (projects.length === 0 || terms.phrases.length + terms.substrings.length === 0)
    return { results: [], warnings: [] };

  // First, so that a wrong address, key or model costs no stored vector.
  const { model, vector } = await embedQuery(endpoint, onOneLine(request.query.toWellFormed()), signal);
  const [filter, limit] = [filterOf(request), Math.max(request.limit, CANDIDATES)];
  const embedding = { endpoint, model, filter, notice, signal };
  await embedElsewhere?.(embedding);

  const [near, all, some]: [PageHit[][], PageHit[][], PageHit[][]] = [[], [], []];
  const warnings: string[] = [];
  await readPageStores(workspace, store, request, async (pages, project) => {
    await withProjectVectors(workspace, project, pages, async (target) => {
      const embedded = embedElsewhere ? 0 : await embedPages(target, embedding);
      const found = await nearestPages(target.reader, target.vectors, project, { model, vector, filter, limit });
      near.push(found.hits);
      warnings.push(...warningsOf(project, { ...found, lost: target.isCopy ? embedded : 0 }));
    });
    all.push(findPages(pages, project, { terms, any: false, filter, limit }));
    some.push(findPages(pages, project, { terms, any: true, filter, limit }));
  });
  const results = blendRanks({
    byMeaning: bestHits(near, limit),
    withAllWords: bestHits(all, limit),
    withSomeWords: bestHits(some, limit),
  });
  return { results: results.slice(0, request.limit), warnings };
}

function warningsOf(
  project: string,
  { waiting, refused, lost }: Record<'waiting' | 'refused' | 'lost', number>,
): string[] {
  const byWords = 'which only its words can find';
  return [
    waiting > 0 && `text that is not embedded yet, ${byWords}, is in ${counted(waiting, 'page')} of ${project}`,
    refused > 0 &&
      `text that the embeddings endpoint refused, ${byWords}, is in ${counted(refused, 'page')} of ${project}`,
    lost > 0 &&
      `the vectors of ${project} cannot be written here, so the next search will embed ${counted(lost, 'passage')} again`,
  ].filter((warning) => warning !== false);
}
