import { site } from './sample-site.js';

export const TOKEN = 'token-7f3a9c1e5b';

export const loginWith = (value: string) => ({
  cookies: [{ name: 'member', value, domain: '127.0.0.1', path: '/', expires: -1, httpOnly: true, secure: false }],
  origins: [],
});

/** Six items for whoever has the cookie `state.token`, and `state.wall` for anyone else. */
export async function membersSite(answer = (_path) => undefined) {
  const state = { token: TOKEN, wall: '<h1>Inici&aacute;\n sesión</h1>' };
  const server = await site(6, (path, { headers }) => {
    if (path === '/robots.txt') return undefined;
    if (path === '/login')
      return { headers: { 'set-cookie': `member=${state.token}` }, body: '<input type="password">' };
    return headers.cookie?.includes(`member=${state.token}`) ? answer(path) : state.wall;
  });
  return { ...server, state };
}
