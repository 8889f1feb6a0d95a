import { json } from 'node:stream/consumers';
import { SAMPLE_TEXT } from '../../src/app/semantic-search/embedder.js';
import { serve } from './http-server.js';

export const EMBEDDINGS_KEY = 'sk-test-0123456789abcdefghij';
const TOPICS = [/\b(?:car|automobile|sedan)/gi, /\b(?:dog|pupp|hound)/gi, /\b(?:rain|weather|storm)|雨/gi];
const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);
const openAiError = (message: string, code = null) => ({
  error: { message, type: 'invalid_request_error', param: null, code },
});

/** How each kind of server refuses an input that is longer than its model takes. */
export const TOO_LONG = {
  OpenAI: [400, openAiError("This model's maximum context length is 8192 tokens, however you requested more.")],
  Ollama: [400, openAiError('the input length exceeds the context length')],
  'llama.cpp': [
    500,
    {
      error: {
        code: 500,
        message: 'input is too large to process. increase the physical batch size',
        type: 'server_error',
      },
    },
  ],
};

/**
 * OpenAI's `POST /v1/embeddings` with its documented limits, and a model that knows three topics. A test may change
 * `rules` as it goes. `intercept` gives `[status, body, headers]` for a request, or a promise that holds it up.
 */
export async function embeddingsServer(changes = {}) {
  const rules = {
    models: ['small', 'large'],
    mostInputs: 2048,
    mostTokens: 8192,
    mostTokensTogether: 300_000,
    tooLong: TOO_LONG.OpenAI,
    topics: TOPICS,
    sign: 1,
    intercept: (_inputs: string[]) => undefined,
    ...changes,
  };
  const batches: string[][] = [];
  const vectorOf = (text: string) =>
    [...rules.topics.map((topic) => text.match(topic)?.length ?? 0), 0.5].map((number) => number * rules.sign);

  async function answer(request) {
    if (request.method !== 'POST' || request.url !== '/v1/embeddings') return [404, '404 page not found'];
    const key = request.headers.authorization?.replace('Bearer ', '') ?? '';
    if (key !== EMBEDDINGS_KEY) {
      return [
        401,
        openAiError(`Incorrect API key provided: ${key.slice(0, 7)}***${key.slice(-4)}.`, 'invalid_api_key'),
      ];
    }
    const { model, input, ...unknown } = await json(request);
    const inputs = [input].flat();
    if (!rules.models.includes(model))
      return [404, openAiError(`The model \`${model}\` does not exist`, 'model_not_found')];
    const isSound = inputs.length > 0 && inputs.every((one) => typeof one === 'string' && one && one.isWellFormed());
    if (!isSound || Object.keys(unknown).length > 0) return [400, openAiError("'$.input' is invalid.")];
    if (inputs.length > rules.mostInputs) {
      return [
        413,
        { message: `batch size ${inputs.length} > maximum allowed batch size ${rules.mostInputs}`, code: 413 },
      ];
    }
    if (inputs.some((one) => tokensIn(one) > rules.mostTokens)) return rules.tooLong;
    const tokens = inputs.reduce((sum, one) => sum + tokensIn(one), 0);
    if (tokens > rules.mostTokensTogether) {
      return [400, openAiError(`Requested ${tokens} tokens, max ${rules.mostTokensTogether} tokens per request`)];
    }
    const intercepted = await rules.intercept(inputs);
    if (intercepted) return intercepted;
    batches.push(inputs);
    // Only `index` says which input a vector is for.
    const data = inputs.map((text, index) => ({ object: 'embedding', index, embedding: vectorOf(text) })).reverse();
    return [200, { object: 'list', data, model, usage: { prompt_tokens: tokens, total_tokens: tokens } }];
  }

  const server = await serve(async (request, response) => {
    const [status, body, headers] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  const passageBatches = () => batches.filter((batch) => !batch.includes(SAMPLE_TEXT));
  return {
    ...server,
    rules,
    env: { EMBEDDINGS_URL: `${server.origin}/v1`, EMBEDDINGS_MODEL: 'small', EMBEDDINGS_API_KEY: EMBEDDINGS_KEY },
    /** What has been embedded, other than queries. */
    passageBatches,
    passages: () => passageBatches().flat(),
  };
}
