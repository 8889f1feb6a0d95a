import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { counted } from '../../text/wording.js';
import { listen } from './listen.js';

const USUAL_PORT = 8477;
const BATCH = z.object({ project: z.string(), changes: z.array(z.object({ spider: z.string() })).min(1) });

export interface Inbox {
  readonly origin: string;
  close(): void;
}

async function describeBatch(request: IncomingMessage): Promise<string> {
  const { project, changes } = BATCH.parse(await json(request));
  return `inbox: received ${counted(changes.length, 'change')} from ${project}/${changes[0]?.spider}`;
}

/** An HTTP destination to try delivery with. It says what arrives, and keeps nothing. */
export async function startInbox(say: (line: string) => void): Promise<Inbox> {
  const server = createServer((request, response) => {
    describeBatch(request).then(
      (line) => {
        say(line);
        response.writeHead(204).end();
      },
      () => response.writeHead(400, { 'content-type': 'text/plain' }).end('This inbox takes only deliveries.\n'),
    );
  });
  return { origin: await listen(server, USUAL_PORT), close: () => server.close().closeAllConnections() };
}
