import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../../errors/user-error.js';
import { RequestError } from '../connection/request.js';
import { readAgain } from '../connection/use-api.js';
import { announce } from './toasts.js';

type Done<Reply> = string | ((reply: Reply) => string);

function announceFault(error: unknown): void {
  const isOutage = error instanceof RequestError && error.status === null;
  announce({ tone: 'bad', title: 'That did not work', detail: errorMessage(error), isOutage });
}

/** Carries out a request and says how it went. */
export async function perform<Reply>(request: () => Promise<Reply>, done: Done<Reply>): Promise<void> {
  try {
    const reply = await request();
    announce({ tone: 'good', title: typeof done === 'string' ? done : done(reply) });
  } catch (error) {
    announceFault(error);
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

interface ConfirmProps {
  question: Question;
  /** `fields` are those in the question's body. */
  onAnswer(yes: boolean, fields: FormData): void;
}

export function Confirm({ question, onAnswer }: ConfirmProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={question.title}
      onClose={({ currentTarget }) =>
        onAnswer(currentTarget.returnValue === 'yes', new FormData(currentTarget.querySelector('form') ?? undefined))
      }
    >
      <form method="dialog" class="stack">
        <h2 class="breakable">{question.title}</h2>
        <p>{question.consequence}</p>
        {question.body}
        <div class="row spread">
          <button type="button" onClick={() => dialog.current?.close()}>
            Go back
          </button>
          <button type="submit" value="yes" class="primary">
            {question.yes}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export interface Action<Reply> {
  request(fields: FormData): Promise<Reply>;
  /** What to say once it has worked. */
  done: Done<Reply>;
  confirm?: Question;
}

interface ButtonProps {
  look?: string;
  children: ComponentChildren;
}

interface OfferProps<Reply> extends ButtonProps {
  /** Null if there is nothing to do. */
  offer(): Action<Reply> | Promise<Action<Reply> | null>;
}

/** The action is fixed when the button is pressed, so that a refresh changes neither the question nor what a yes does. */
export function OfferButton<Reply>({ look, offer, children }: OfferProps<Reply>): VNode {
  const [phase, setPhase] = useState<'idle' | 'busy' | Action<Reply>>('idle');
  async function act({ request, done }: Action<Reply>, fields: FormData): Promise<void> {
    setPhase('busy');
    await perform(() => request(fields), done);
    setPhase('idle');
  }
  async function press({ detail: clicks }: MouseEvent): Promise<void> {
    // By the second click of a double click, the button may be another: Pause has become Unpause.
    if (phase !== 'idle' || clicks > 1) return;
    setPhase('busy');
    try {
      const action = await offer();
      if (action && !action.confirm) await act(action, new FormData());
      else setPhase(action ?? 'idle');
    } catch (error) {
      announceFault(error);
      readAgain();
      setPhase('idle');
    }
  }
  // Not `disabled`, which would take the keyboard's focus away.
  return (
    <>
      <button
        type="button"
        class={look}
        aria-disabled={phase === 'busy'}
        onClick={press}
        onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      >
        {children}
      </button>
      {typeof phase === 'object' && phase.confirm && (
        <Confirm question={phase.confirm} onAnswer={(yes, fields) => (yes ? act(phase, fields) : setPhase('idle'))} />
      )}
    </>
  );
}

export function ActionButton<Reply>({ look, children, ...action }: ButtonProps & Action<Reply>): VNode {
  return (
    <OfferButton look={look} offer={() => action}>
      {children}
    </OfferButton>
  );
}
