import type { AddressInfo } from 'node:net';
import { errorCode, UserError } from '../errors/user-error.js';
import { buildServer, type ServerOptions } from './build-server.js';
import type { ServerContext } from './server-context.js';

export interface ListenOptions extends ServerOptions {
  readonly host: string;
  readonly port: number;
}

export interface RunningServer {
  /** Where a browser on this machine finds it. */
  readonly url: string;
  readonly isLoopback: boolean;
  close(): Promise<void>;
}

function explainListenFault(error: unknown, { host, port }: ListenOptions): unknown {
  const unknownHost = `--host: ${host} is no address of this machine; try 127.0.0.1, or 0.0.0.0 for all of them`;
  const wordings: Record<string, string> = {
    EADDRINUSE: `port ${port} of ${host} is in use; stop what listens there, or choose another with --port`,
    EACCES: `no permission to listen on port ${port}; choose one above 1023 with --port`,
    EADDRNOTAVAIL: unknownHost,
    ENOTFOUND: unknownHost,
    EAI_AGAIN: unknownHost,
  };
  const wording = wordings[errorCode(error) ?? ''];
  return wording === undefined ? error : new UserError(wording);
}

export async function startServer(context: ServerContext, options: ListenOptions): Promise<RunningServer> {
  const app = await buildServer(context, options);
  try {
    await app.listen({ host: options.host, port: options.port });
  } catch (error) {
    await app.close();
    throw explainListenFault(error, options);
  }
  const { address, port } = app.server.address() as AddressInfo;
  const reachable = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return {
    url: `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`,
    isLoopback: address === '::1' || address.startsWith('127.'),
    close: () => app.close(),
  };
}
