import { useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../../errors/user-error.js';

/** A request that the user made, with what it was about. It has neither a reply nor an error while it is under way. */
export interface Attempt<Subject, Reply> {
  readonly subject: Subject;
  readonly reply?: Reply;
  readonly error?: string;
}

interface Attempts<Subject, Reply> {
  readonly latest: Attempt<Subject, Reply> | undefined;
  readonly busy: boolean;
  /** Does nothing while another is under way. */
  start(subject: Subject, request: () => Promise<Reply>): Promise<void>;
}

export function useAttempt<Subject, Reply>(): Attempts<Subject, Reply> {
  const [latest, setLatest] = useState<Attempt<Subject, Reply>>();
  const busy = useRef(false);
  async function start(subject: Subject, request: () => Promise<Reply>): Promise<void> {
    if (busy.current) return;
    busy.current = true;
    setLatest({ subject });
    const outcome = await request().then(
      (reply) => ({ reply }),
      (error) => ({ error: errorMessage(error) }),
    );
    busy.current = false;
    setLatest({ subject, ...outcome });
  }
  return { latest, busy: busy.current, start };
}
