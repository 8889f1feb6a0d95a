// One request of OpenAI's embeddings protocol, and the wording of what can go wrong with it.

import { normalised, type Vector } from '../../dataset/vectors/vector.js';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import { isObject } from '../../spiders/problem.js';
import { parsedJson } from '../../text/parsed-json.js';
import { MASK, printable } from '../../text/printable.js';
import { withoutSecretParts } from '../../text/secret-parts.js';
import { shortened } from '../../text/wording.js';
import { type Post, post } from '../notify/post.js';
import { type Endpoint, URL_EXAMPLE } from './endpoint.js';

export type RequestLimits = Pick<Post, 'timeoutMs' | 'mostWaitMs' | 'mostTries' | 'signal'>;

/** The endpoint turned down these inputs, and may take fewer, shorter or other ones. */
export class InputsRefused extends UserError {
  constructor(
    readonly fault: string,
    advice: string,
    readonly isTooLong: boolean,
  ) {
    super(`${fault}; ${advice}`);
  }
}

const MOST_ANSWER_CHARACTERS = 32 * MB;
/** llama.cpp answers 500 to an input that is too long. */
const REFUSALS: ReadonlySet<number> = new Set([400, 413, 422, 500]);
const TOO_LONG = /too (?:large|long|big)|context|tokens|length/i;

/** The server's own explanation, which may repeat the request's secrets. */
function explanationIn(body: Record<string, unknown>, { url, key }: Endpoint): string {
  const said = [isObject(body.error) ? body.error.message : body.error, body.message, body.detail];
  const text = printable(said.find((one) => typeof one === 'string') ?? '');
  const secrets = [key ?? '', url.password, url.search.slice(1)].filter(Boolean);
  const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return shortened(withoutSecretParts(masked.slice(0, 1000), secrets), 300);
}

function adviceOn(status: number, { key }: Endpoint): string {
  if (status >= 300 && status < 400) return 'set EMBEDDINGS_URL to the address that it redirects to';
  if (status === 401 || status === 403) return `${key === null ? 'set' : 'check'} EMBEDDINGS_API_KEY`;
  if (status === 429) return "try again later, or check the account's quota";
  if (status === 501) return 'start the server with embeddings turned on';
  return status >= 500 ? "see that server's log" : `check EMBEDDINGS_MODEL, and EMBEDDINGS_URL, ${URL_EXAMPLE}`;
}

/** In the order of the inputs, which is that of `index` and need not be that of `data`. Null if any is unsound. */
function vectorsIn({ data }: Record<string, unknown>, count: number): Vector[] | null {
  if (!Array.isArray(data) || data.length !== count || !data.every(isObject)) return null;
  const byIndex = new Map(data.map(({ index, embedding }, at) => [index ?? at, embedding]));
  const lists = data.map((_, at) => byIndex.get(at));
  const isSound = (list: unknown): list is number[] =>
    Array.isArray(list) && list.length > 0 && list.every(Number.isFinite);
  return lists.every(isSound) ? lists.map(normalised) : null;
}

export async function requestVectors(
  endpoint: Endpoint,
  input: readonly string[],
  limits: RequestLimits,
): Promise<Vector[]> {
  const { url, model, key } = endpoint;
  const name = `the embeddings endpoint at ${url.host}`;
  const answer = await post({
    ...limits,
    url,
    contentType: 'application/json',
    headers: key === null ? {} : { authorization: `Bearer ${key}` },
    body: JSON.stringify({ model, input }),
    keptCharacters: MOST_ANSWER_CHARACTERS,
  });
  if (!answer.ok) throw new UserError(`${name} failed: ${answer.detail}; check that it runs, and EMBEDDINGS_URL`);
  const { status } = answer;
  const reply = parsedJson(answer.text);
  const body = isObject(reply) ? reply : {};
  if (status === 200) {
    const vectors = vectorsIn(body, input.length);
    if (vectors) return vectors;
    throw new UserError(
      `${name} did not answer with a vector for each text; EMBEDDINGS_URL must be an OpenAI-compatible address, ${URL_EXAMPLE}`,
    );
  }
  // OpenAI quotes both ends of a wrong key, in pieces too short to recognise.
  const explanation = status === 401 ? '' : explanationIn(body, endpoint);
  const fault = `${name} answered ${status}${explanation && ` (${explanation})`}`;
  const advice = adviceOn(status, endpoint);
  if (!REFUSALS.has(status)) throw new UserError(`${fault}; ${advice}`);
  throw new InputsRefused(fault, advice, status === 413 || TOO_LONG.test(explanation));
}
