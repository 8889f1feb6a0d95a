import { API_PREFIX, type ErrorReply } from '../../model/api.js';
import { apiKey, KEY_REFUSED, signInFault, signOut } from './key.js';

export class RequestError extends Error {
  /** `status` is null when no answer came. */
  constructor(
    message: string,
    readonly status: number | null,
    readonly code?: string,
  ) {
    super(message);
  }

  /** The server understood, and asking again will change nothing until the workspace does. */
  get refusal(): boolean {
    return this.status === 400 || this.status === 404 || this.status === 409;
  }
}

export function asRequestError(error: unknown): RequestError {
  return error instanceof RequestError
    ? error
    : new RequestError('The server does not answer. Is crawlctl serve still running?', null);
}

interface RequestOptions {
  readonly body?: object;
  readonly signal?: AbortSignal;
  readonly key?: string | null;
}

/** A GET, or with a body a POST. Any answer but a success is thrown, and a 401 signs out. */
export async function send(path: string, { body, signal, key = apiKey.value }: RequestOptions): Promise<Response> {
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  // Relative, so that a proxy may serve the dashboard below a path.
  const response = await fetch(`.${API_PREFIX}${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
    signal,
    cache: 'no-store',
  }).catch((error) => {
    throw asRequestError(error);
  });
  if (response.ok) return response;
  if (response.status === 401 && key === apiKey.value) {
    signInFault.value = KEY_REFUSED;
    signOut();
  }
  const reply: Partial<ErrorReply> = await response.json().catch(() => ({}));
  throw new RequestError(
    reply.error?.message ?? `The server answered ${response.status}.`,
    response.status,
    reply.error?.code,
  );
}
