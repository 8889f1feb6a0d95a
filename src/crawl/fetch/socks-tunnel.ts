import { once } from 'node:events';
import type { Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { SocksClient } from 'socks';
import { errorMessage } from '../../errors/user-error.js';
import { FetchError, failure } from './failure.js';

/** By what the library's message holds: our words, and whether another try can help. */
const REFUSALS: readonly (readonly [RegExp, string, boolean])[] = [
  [/authentication/i, 'refused the login: check its user name and password', false],
  [/invalid socks version/i, 'does not speak SOCKS5', false],
  [/NotAllowed/, 'does not allow this connection', false],
  [/Unreachable|ConnectionRefused|TTLExpired/, 'could not reach the site', true],
];

/** Turns a socket that is connecting to a SOCKS5 proxy into a connection to `destination`. */
export async function socksHandshake(
  socket: Socket,
  proxy: URL,
  destination: { readonly host: string; readonly port: number },
): Promise<Socket> {
  await once(socket, 'connect');
  const login = { userId: percentDecode(proxy.username), password: percentDecode(proxy.password) };
  try {
    await SocksClient.createConnection({
      command: 'connect',
      proxy: { type: 5, host: proxy.hostname, port: socket.remotePort ?? 0, ...login },
      existing_socket: socket,
      destination,
    });
    return socket;
  } catch (error) {
    // The error itself holds the password.
    const message = errorMessage(error);
    const [, words = `failed: ${message}`, retryable] = REFUSALS.find(([sign]) => sign.test(message)) ?? [];
    throw new FetchError(failure('proxy', `the proxy ${proxy.host} ${words}`, retryable));
  }
}
