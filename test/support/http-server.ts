import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { onTestFinished } from 'vitest';

/** A loopback server that records its requests and closes when the test ends. */
export async function serve(handler: RequestListener, host = '127.0.0.1') {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url, headers: request.headers, at: performance.now() });
    handler(request, response);
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { origin: `http://${host}:${port}`, port, requests, server };
}
