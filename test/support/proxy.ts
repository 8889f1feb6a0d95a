import { request as forward } from 'node:http';
import { serve } from './http-server.js';

/** An HTTP proxy for plain requests to loopback sites. While it is down, it drops every connection. */
export async function proxy() {
  const state = { isDown: false };
  const { origin } = await serve((request, response) => {
    const { hostname } = new URL(request.url);
    if (state.isDown || hostname !== '127.0.0.1') return void request.socket.destroy();
    const onward = forward(request.url, { headers: request.headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      answer.pipe(response);
    });
    onward.on('error', () => request.socket.destroy()).end();
  });
  return {
    origin,
    goDown: () => Object.assign(state, { isDown: true }),
    comeBack: () => Object.assign(state, { isDown: false }),
  };
}
