import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../errors/user-error.js';
import { readAgain } from '../connection/use-api.js';
import { announce } from './toasts.js';

type Done<Reply> = string | ((reply: Reply) => string);

/** Carries out a request and says how it went. */
export async function perform<Reply>(request: () => Promise<Reply>, done: Done<Reply>): Promise<void> {
  try {
    const reply = await request();
    announce({ tone: 'good', title: typeof done === 'string' ? done : done(reply) });
  } catch (error) {
    announce({ tone: 'bad', title: 'That did not work', detail: errorMessage(error) });
  }
  readAgain();
}

export interface Question {
  readonly title: string;
  readonly consequence: string;
  /** Drawn only while the question is open, such as the list of what is affected. */
  readonly body?: ComponentChildren;
  readonly yes: string;
}

export function Confirm({ question, onAnswer }: { question: Question; onAnswer(yes: boolean): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={question.title}
      onClose={(event) => onAnswer(event.currentTarget.returnValue === 'yes')}
    >
      <form method="dialog" class="stack">
        <h2 class="breakable">{question.title}</h2>
        <p>{question.consequence}</p>
        {question.body}
        <div class="row spread">
          <button type="submit">Go back</button>
          <button type="submit" value="yes" class="primary">
            {question.yes}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface Props<Reply> {
  look?: string;
  request(): Promise<Reply>;
  /** What to say once it has worked. */
  done: Done<Reply>;
  confirm?: Question;
  children: ComponentChildren;
}

export function ActionButton<Reply>({ look, request, done, confirm, children }: Props<Reply>): VNode {
  const [phase, setPhase] = useState<'idle' | 'asking' | 'busy'>('idle');
  async function act(): Promise<void> {
    setPhase('busy');
    await perform(request, done);
    setPhase('idle');
  }
  // Not `disabled`, which would take the keyboard's focus away.
  return (
    <>
      <button
        type="button"
        class={look}
        aria-disabled={phase === 'busy'}
        onClick={() => phase === 'idle' && (confirm ? setPhase('asking') : act())}
      >
        {children}
      </button>
      {confirm && phase === 'asking' && (
        <Confirm question={confirm} onAnswer={(yes) => (yes ? act() : setPhase('idle'))} />
      )}
    </>
  );
}
