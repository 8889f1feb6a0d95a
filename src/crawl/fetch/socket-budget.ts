// Keeps a crawl of many hosts within the process's limit on open files.
import { readFileSync } from 'node:fs';
import type { Agent } from 'node:http';
import type { Duplex } from 'node:stream';

function openFileLimit(): number {
  try {
    return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
  } catch {
    // On macOS, Node raises its own limit far past the budget.
    return Infinity;
  }
}

/** The most hosts served at a time, and also the most idle sockets. Half the limit is left for everything else. */
export const SOCKET_BUDGET: number = Math.min(256, Math.floor(openFileLimit() / 4));

/** Of every agent in the process, the longest idle first. */
const idle = new Set<Duplex>();

function forget(this: Duplex): void {
  idle.delete(this);
}

/** Node limits idle sockets only for each host, so this closes the longest idle one when there are too many in all. */
export function withIdleLimit<Pool extends Agent>(agent: Pool): Pool {
  const { keepSocketAlive, reuseSocket } = agent;
  agent.keepSocketAlive = (socket) => {
    idle.add(socket.once('close', forget));
    for (const oldest of idle) {
      if (idle.size <= SOCKET_BUDGET) break;
      idle.delete(oldest.destroy());
    }
    return keepSocketAlive.call(agent, socket);
  };
  agent.reuseSocket = (socket, request) => {
    idle.delete(socket.off('close', forget));
    reuseSocket.call(agent, socket, request);
  };
  return agent;
}
