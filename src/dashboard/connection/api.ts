// Requests, checked against the server's table of routes.
import type { ApiRoute, BodyOf, QueryOf, ReplyOf } from '../../model/api.js';
import { withQuery } from '../address.js';
import { send } from './request.js';

export interface Source<Data> {
  readonly path: string;
  read(signal?: AbortSignal): Promise<Data>;
}

type Names = Partial<Record<'project' | 'spider' | 'run', string>>;

function pathOf(route: ApiRoute, names: Names): string {
  return route.replace(/^\w+ /, '').replace(/:(\w+)/g, (_, name: keyof Names) => encodeURIComponent(names[name] ?? ''));
}

export function source<Route extends ApiRoute & `GET ${string}`>(
  route: Route,
  names: Names = {},
  query?: QueryOf<Route>,
): Source<ReplyOf<Route>> {
  const path = withQuery(pathOf(route, names), query ?? {});
  return { path, read: async (signal) => (await send(path, { signal })).json() };
}

export async function post<Route extends ApiRoute & `POST ${string}`>(
  route: Route,
  names: Names,
  body: BodyOf<Route>,
): Promise<ReplyOf<Route>> {
  return (await send(pathOf(route, names), { body: body ?? {} })).json();
}
