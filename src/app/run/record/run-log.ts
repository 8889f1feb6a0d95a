import { join } from 'node:path';
import pino, { type Logger } from 'pino';
import { explainStorageFault } from '../../../errors/storage-fault.js';
import type { FleetEvent } from '../../../fleet/fleet-events.js';

/** A workspace often shares its .env with Python programs, and so their names for the levels. */
const PYTHON_LEVELS: Readonly<Record<string, string>> = { warning: 'warn', critical: 'fatal' };

export interface RunLog {
  readonly logger: Logger;
  record(event: FleetEvent): void;
  close(): void;
}

/** run.log: one JSON object a line. Written synchronously, since only then does a fatal signal lose no line. */
export function openRunLog(logDir: string, onFault: (error: unknown) => void): RunLog {
  const file = join(logDir, 'run.log');
  const asked = process.env.LOG_LEVEL?.toLowerCase() ?? '';
  const level = PYTHON_LEVELS[asked] ?? asked;
  const destination = pino.destination({ dest: file, sync: true });
  const logger = pino(
    { level: level === 'silent' || level in pino.levels.values ? level : 'info', base: { pid: process.pid } },
    destination,
  );
  destination.on('error', (error) => {
    // pino would keep every later line in memory.
    logger.level = 'silent';
    onFault(explainStorageFault(error, file));
  });
  return {
    logger,
    record({ type, ...event }: FleetEvent): void {
      if ('message' in event) logger.warn(event.message);
      else if (!('result' in event)) logger.info(event, type);
      else
        logger[event.result.outcome === 'failed' ? 'error' : 'info'](
          { ...event, result: undefined, ...event.result },
          type,
        );
    },
    close: () => destination.destroy(),
  };
}
