import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../../errors/user-error.js';

/** Listens on loopback, on a free port if the usual one is taken, and returns the origin. */
export async function listen(server: Server, usualPort: number): Promise<string> {
  try {
    await once(server.listen(usualPort, '127.0.0.1'), 'listening');
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE' && errorCode(error) !== 'EACCES') throw error;
    await once(server.listen(0, '127.0.0.1'), 'listening');
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
