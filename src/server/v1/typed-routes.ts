import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { API_PREFIX, type ApiRoute, type BodyOf, type QueryOf, type ReplyOf } from '../../model/api.js';
import { isRunId } from '../../model/runs.js';
import { unsafeShape } from '../../spiders/json-limits.js';
import { isValidName, NAME_RULE } from '../../text/names.js';
import { hangUpSignal } from '../hang-up.js';
import { HttpError } from '../http-error.js';
import { replyJson } from '../reply-json.js';
import type { ServerContext } from '../server-context.js';
import type { WorkspaceViews } from '../workspace-views.js';

export const name: z.ZodType<string> = z.string().refine(isValidName, `not a name; ${NAME_RULE}`);

export function count(least: number, most: number, description: string): z.ZodType<number | undefined> {
  return z.coerce.number().int().min(least).max(most).describe(description).optional();
}

const PARAMETERS: Record<string, z.ZodType<string>> = {
  project: name,
  spider: name,
  run: z.string().refine(isRunId, "not a run's id, which is like 20300131-020000-1a2b"),
};

type ParameterIn<Route> = Route extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParameterIn<Tail>
    : Rest
  : never;

export interface Call<Route extends ApiRoute> {
  readonly params: Record<ParameterIn<Route>, string>;
  readonly query: QueryOf<Route>;
  readonly body: BodyOf<Route>;
  /** Aborts once nobody waits for the answer. */
  readonly signal: AbortSignal;
}

export interface RouteSpec<Route extends ApiRoute> {
  readonly summary: string;
  readonly query?: z.ZodType<QueryOf<Route>>;
  readonly body?: z.ZodType<BodyOf<Route>>;
  /** For the OpenAPI document. The compiler holds it to the route's type. */
  readonly reply: z.ZodType<ReplyOf<Route>>;
  /** Viewers of one URL share an answer. */
  readonly shared?: boolean;
  /** Takes the secrets out of an answer before it leaves. */
  censor?(answer: object, call: Call<Route>): Promise<object>;
  /** For an answer that holds items, whose numbers and fields must stay as they are. */
  serialize?(answer: object): string;
  answer(call: Call<Route>): ReplyOf<Route> | Promise<ReplyOf<Route>>;
}

/** A route whose answer is a file. */
export interface DownloadSpec<Route, Query> {
  readonly summary: string;
  readonly query: z.ZodType<Query>;
  /** It needs no key, and checks the caller itself. */
  readonly open?: boolean;
  /** The media types that it may have. */
  readonly types: readonly string[];
  answer(call: {
    readonly params: Record<ParameterIn<Route>, string>;
    readonly query: Query;
    readonly signal: AbortSignal;
  }): Promise<{ readonly name: string; readonly type: string; readonly body: Readable }>;
}

export interface Api extends ServerContext {
  readonly views: WorkspaceViews;
  route<Route extends ApiRoute>(route: Route, spec: RouteSpec<Route>): void;
  download<Route extends `GET ${string}`, Query>(route: Route, spec: DownloadSpec<Route, Query>): void;
}

function parsed<Value>(schema: z.ZodType<Value> | undefined, input: unknown, part: string): Value {
  const unsafe = part === 'body' ? unsafeShape(input) : null;
  const result = unsafe ? null : (schema ?? z.unknown()).safeParse(input ?? {});
  if (result?.success) return result.data as Value;
  const issues = unsafe ? [{ code: 'too_big', ...unsafe }] : (result?.error.issues ?? []);
  const errors = issues.slice(0, 20).map(({ code, path, message }) => ({
    code,
    path: [part, ...path].join('.'),
    message: message.slice(0, 300),
  }));
  throw new HttpError('invalid_request', `${errors[0]?.path}: ${errors[0]?.message}`, errors);
}

function described(schema: z.ZodType): object {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { unrepresentable: 'any', io: 'input' });
  return json;
}

function parametersIn(path: string): z.ZodType {
  return z.object(Object.fromEntries(Object.entries(PARAMETERS).filter(([key]) => path.includes(`:${key}`))));
}

const ERROR_REPLY = described(
  z
    .object({
      error: z.object({
        code: z.string(),
        message: z.string(),
        errors: z.array(z.object({ code: z.string(), path: z.string(), message: z.string() })).optional(),
      }),
    })
    .describe('Any failure'),
);

/** Adds routes that model/api.ts declares. One schema both checks a request and describes it. */
export function apiOf(app: FastifyInstance, context: ServerContext, views: WorkspaceViews, tag: string): Api {
  function route<Route extends ApiRoute>(declared: Route, spec: RouteSpec<Route>): void {
    const [method = '', path = ''] = declared.split(' ');
    const params = parametersIn(path);
    app.route({
      method,
      url: API_PREFIX + path,
      schema: {
        summary: spec.summary,
        tags: [tag],
        params: described(params),
        ...(spec.query && { querystring: described(spec.query) }),
        ...(spec.body && { body: described(spec.body) }),
        response: { 200: { description: spec.summary, ...described(spec.reply) }, default: ERROR_REPLY },
      },
      validatorCompiler: () => () => true,
      serializerCompiler: () => JSON.stringify,
      async handler(request, reply) {
        const asked = {
          params: parsed(params, request.params, 'path') as Call<Route>['params'],
          query: parsed(spec.query, request.query, 'query'),
          body: parsed(spec.body, request.body, 'body'),
        };
        const make = async (signal: AbortSignal): Promise<Buffer> => {
          const call: Call<Route> = { ...asked, signal };
          const answer = await spec.answer(call);
          return Buffer.from((spec.serialize ?? replyJson)(spec.censor ? await spec.censor(answer, call) : answer));
        };
        const hungUp = hangUpSignal(reply);
        const bytes = await (spec.shared ? views.answers.get(request.url, make, hungUp) : make(hungUp));
        return reply.type('application/json; charset=utf-8').send(bytes);
      },
    });
  }

  function download<Route extends `GET ${string}`, Query>(declared: Route, spec: DownloadSpec<Route, Query>): void {
    const { summary } = spec;
    const params = parametersIn(declared);
    const content = Object.fromEntries(
      spec.types.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]),
    );
    app.route({
      method: 'GET',
      url: declared.replace('GET ', API_PREFIX),
      // It would do all the work, for nobody.
      exposeHeadRoute: false,
      config: { open: spec.open },
      schema: {
        ...{ summary, tags: [tag], params: described(params), querystring: described(spec.query) },
        response: { 200: { description: summary, content }, default: ERROR_REPLY },
      },
      validatorCompiler: () => () => true,
      serializerCompiler: () => JSON.stringify,
      async handler(request, reply) {
        const { name, type, body } = await spec.answer({
          params: parsed(params, request.params, 'path') as Record<ParameterIn<Route>, string>,
          query: parsed(spec.query, request.query, 'query'),
          signal: hangUpSignal(reply),
        });
        // A fault before the first byte is then answered like any other. A later one breaks the connection.
        await once(body, 'readable');
        reply.header('content-disposition', `attachment; filename*=UTF-8''${encodeURIComponent(name)}`);
        return reply.type(type).send(body);
      },
    });
  }
  return { ...context, views, route, download };
}
