// The package's entry. Each call has a supervisor process of its own, so that a workspace's .env stays out of the
// caller's environment, and a busy caller delays no timeout.
import { builtProgram } from '../machine/processes/built-programs.js';
import { forkProgram } from '../machine/processes/fork-program.js';
import type { Answers, FinalReply, Order, Reply } from './messages.js';
import type * as Public from './public-types.js';

export const planFleet: typeof Public.planFleet = (options) => ask('plan', options, {});

export const runFleet: typeof Public.runFleet = (options, controls = {}) => ask('run', options, controls);

function checkControls(controls: Public.FleetControls): void {
  const { onEvent, signal, ...others } = controls;
  const [stray] = Object.keys(others);
  if (typeof controls !== 'object' || stray !== undefined) {
    throw new TypeError('the second argument takes { onEvent, signal }, and options go in the first');
  }
  if (onEvent !== undefined && typeof onEvent !== 'function') throw new TypeError('onEvent: pass a function');
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw new TypeError('signal: pass an AbortSignal');
}

/** A function cannot be sent to another process, and a signal would arrive empty. */
function sendable(options: Public.FleetOptions): unknown {
  const misplaced = ['onEvent', 'signal'].find((key) => key in Object(options));
  if (misplaced) throw new TypeError(`${misplaced}: move it into the second argument of runFleet`);
  return structuredClone(options);
}

async function ask<Task extends keyof Answers>(
  task: Task,
  options: Public.FleetOptions,
  controls: Public.FleetControls,
): Promise<Answers[Task]> {
  checkControls(controls);
  const { onEvent, signal } = controls;
  const order = { task, options: sendable(options) };
  signal?.throwIfAborted();

  let finalReply: FinalReply | undefined;
  let listenerFault: { readonly error: unknown } | undefined;
  const stop = (): void => supervisor.send('stop');
  const supervisor = forkProgram<Order, Reply>(builtProgram('library-supervisor'), (reply) => {
    try {
      if (!('event' in reply)) finalReply = reply;
      else if (!listenerFault) onEvent?.(reply.event);
    } catch (error) {
      listenerFault = { error };
      stop();
    }
  });
  supervisor.send(order);
  signal?.addEventListener('abort', stop);
  const how = await supervisor.ended.finally(() => signal?.removeEventListener('abort', stop));

  if (listenerFault) throw listenerFault.error;
  if (!finalReply) throw new Error(`the fleet's supervisor died (${how}); see crawlctl status and crawlctl doctor`);
  if ('error' in finalReply) throw new Error(finalReply.error);
  return finalReply.answer as Answers[Task];
}
