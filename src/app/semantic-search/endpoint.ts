import { UserError } from '../../errors/user-error.js';
import { webUrl } from '../../text/web-url.js';

/** A server that speaks OpenAI's embeddings protocol. */
export interface Endpoint {
  readonly url: URL;
  readonly model: string;
  readonly key: string | null;
}

export const URL_EXAMPLE = 'such as http://localhost:11434/v1 for Ollama';

/** `EMBEDDINGS_URL` may be the server alone, the base that OpenAI's clients take, or the whole route. */
export function endpointIn(env: NodeJS.ProcessEnv): Endpoint {
  const written = env.EMBEDDINGS_URL?.trim();
  if (!written) {
    throw new UserError(
      `search by meaning needs EMBEDDINGS_URL, ${URL_EXAMPLE}, and EMBEDDINGS_MODEL; set them in .env`,
    );
  }
  const href = webUrl(written);
  if (href === null) throw new UserError(`EMBEDDINGS_URL is not a web address; give one ${URL_EXAMPLE}`);
  const url = new URL(href);
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = path.endsWith('/embeddings') ? path : `${path}/embeddings`;

  const model = env.EMBEDDINGS_MODEL?.trim();
  if (!model)
    throw new UserError('EMBEDDINGS_MODEL is not set; name a model of the endpoint, such as nomic-embed-text');
  const key = env.EMBEDDINGS_API_KEY?.trim().replace(/^Bearer\s+/i, '') || null;
  if (key !== null && /[^!-~]/.test(key)) {
    throw new UserError('EMBEDDINGS_API_KEY holds a space or a character outside ASCII; copy the key again');
  }
  return { url, model, key };
}
