// No endpoint tells its limits beforehand, so what one refuses is halved until it fits.
import { firstCut, PASSAGE_BYTES } from '../../dataset/vectors/passages.js';
import { between, type Vector } from '../../dataset/vectors/vector.js';
import type { Model } from '../../dataset/vectors/vector-store.js';
import { UserError } from '../../errors/user-error.js';
import type { Endpoint } from './endpoint.js';
import { InputsRefused, type RequestLimits, requestVectors } from './request-vectors.js';

export interface EmbeddedQuery {
  readonly model: Model;
  readonly vector: Vector;
}

export interface EmbedderSettings {
  readonly endpoint: Endpoint;
  readonly model: Model;
  readonly notice?: ((message: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Stored vectors are matched to their model by this text, so a change to it would have everything embedded again. */
export const SAMPLE_TEXT = 'A short sentence by which one model is told from another.';
const SHORTEST_TO_HALVE = 100;
/** Someone waits for a query, though a local model may have to be loaded first. */
const QUERY_LIMITS: RequestLimits = { timeoutMs: 60_000, mostWaitMs: 10_000 };
const PASSAGE_LIMITS: RequestLimits = { timeoutMs: 300_000, mostWaitMs: 120_000, mostTries: 10 };

type Ask = (inputs: readonly string[]) => Promise<Vector[]>;

function refusalIn(error: unknown): InputsRefused {
  if (error instanceof InputsRefused) return error;
  throw error;
}

/** A text that is too long for the model gets the mean of its halves. */
async function embedOne(ask: Ask, text: string): Promise<Vector> {
  const answer = await ask([text]).catch(refusalIn);
  if (!(answer instanceof InputsRefused)) return answer[0] as Vector;
  const bytes = Buffer.byteLength(text);
  if (!answer.isTooLong || bytes < SHORTEST_TO_HALVE) throw answer;
  const cut = firstCut(text, Math.min(Math.ceil(bytes * 0.6), PASSAGE_BYTES));
  return between(await embedOne(ask, text.slice(0, cut)), await embedOne(ask, text.slice(cut)));
}

/** Refuses vectors that could not be compared with each other. */
function asker(endpoint: Endpoint, limits: RequestLimits, expected?: number): Ask {
  let dimensions = expected;
  return async (inputs) => {
    const vectors = await requestVectors(endpoint, inputs, limits);
    dimensions ??= vectors[0]?.length;
    if (vectors.every(({ length }) => length === dimensions)) return vectors;
    throw new UserError(
      `the embeddings endpoint at ${endpoint.url.host} gave vectors of different sizes; see that it serves one model, and search again`,
    );
  };
}

export async function embedQuery(endpoint: Endpoint, query: string, signal?: AbortSignal): Promise<EmbeddedQuery> {
  const ask = asker(endpoint, { ...QUERY_LIMITS, signal });
  const answer = await ask([query, SAMPLE_TEXT]).catch(refusalIn);
  const [vector, sample] =
    answer instanceof InputsRefused ? [await embedOne(ask, query), await embedOne(ask, SAMPLE_TEXT)] : answer;
  return { vector: vector as Vector, model: { name: endpoint.model, sample: sample as Vector } };
}

/** Gives null for a passage that the endpoint refuses while it takes others, so that one cannot stop every search. */
export function passageEmbedder({
  endpoint,
  model,
  signal,
  notice,
}: EmbedderSettings): (inputs: readonly string[]) => Promise<(Vector | null)[]> {
  const ask = asker(endpoint, { ...PASSAGE_LIMITS, signal }, model.sample.length);

  async function embedAlone(input: string): Promise<Vector | null> {
    let answer = await embedOne(ask, input).catch(refusalIn);
    if (answer instanceof InputsRefused) {
      // This throws if the endpoint has begun to refuse everything.
      await ask([SAMPLE_TEXT]);
      answer = await embedOne(ask, input).catch(refusalIn);
    }
    if (!(answer instanceof InputsRefused)) return answer;
    notice?.(`A passage is left out, because ${answer.fault}.`);
    return null;
  }

  return async function embed(inputs): Promise<(Vector | null)[]> {
    if (inputs.length === 1) return [await embedAlone(inputs[0] as string)];
    const answer = await ask(inputs).catch(refusalIn);
    if (!(answer instanceof InputsRefused)) return answer;
    const half = Math.ceil(inputs.length / 2);
    return [...(await embed(inputs.slice(0, half))), ...(await embed(inputs.slice(half)))];
  };
}
