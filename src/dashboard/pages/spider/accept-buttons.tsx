import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { errorMessage } from '../../../errors/user-error.js';
import type { HeldPreview } from '../../../model/held-crawl.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import type { Warning } from '../../../model/warnings.js';
import type { SpiderName } from '../../../text/names.js';
import { counted, localTime } from '../../../text/wording.js';
import { post, source } from '../../connection/api.js';
import { readAgain } from '../../connection/use-api.js';
import { Confirm, perform, type Question } from '../../parts/action-button.js';
import { announce } from '../../parts/toasts.js';
import { shownCrawl } from './crawl-standing.js';
import { ItemCard } from './item-card.js';

/** A question about one crawl. It does not follow later changes, and the server refuses the answer after one. */
interface Offer {
  readonly question: Question;
  readonly shown: string;
  readonly done: string;
}

function AcceptButton({ name, offer }: { name: SpiderName; offer(): Offer | Promise<Offer> }): VNode {
  const [phase, setPhase] = useState<'idle' | 'busy' | Offer>('idle');
  async function ask(): Promise<void> {
    setPhase('busy');
    try {
      setPhase(await offer());
    } catch (error) {
      announce({ tone: 'bad', title: 'That did not work', detail: errorMessage(error) });
      readAgain();
      setPhase('idle');
    }
  }
  async function accept({ shown, done }: Offer): Promise<void> {
    setPhase('busy');
    await perform(async () => {
      const body = { spiders: [name.spider], shown: { [name.spider]: shown } };
      const { refused } = await post('POST /projects/:project/accept', name, body);
      if (refused[0]) throw new Error(refused[0].detail);
    }, done);
    setPhase('idle');
  }
  return (
    <>
      <button type="button" class="primary" aria-disabled={phase === 'busy'} onClick={() => phase === 'idle' && ask()}>
        Accept
      </button>
      {typeof phase === 'object' && (
        <Confirm question={phase.question} onAnswer={(yes) => (yes ? accept(phase) : setPhase('idle'))} />
      )}
    </>
  );
}

function Findings({ messages }: { messages: readonly string[] }): VNode {
  return (
    <ul class="steps breakable">
      {messages.map((message) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
}

const withoutRemedy = ({ message }: Warning): string => message.replace(/; [^;]*crawlctl accept \S+ \S+$/, '');

function heldQuestion(held: HeldPreview, { crawls }: SpiderDetail): Question {
  const { spider, items, heldAt, incremental, edited, sample, findings } = held;
  const before = incremental ? undefined : shownCrawl(crawls, 'published')?.counts?.items;
  const replaced = before === undefined ? '' : ` in place of the ${counted(before, 'item')} published now`;
  return {
    title: `Publish the held crawl of ${spider}?`,
    consequence: `The crawl that was held at ${localTime(heldAt)} has ${counted(items, 'item')}${edited ? ', as its file has been edited' : ''}. It will be published${replaced}, and later crawls will be checked against it.`,
    body: (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      <section class="stack held-preview" aria-label="What will be published" tabIndex={0}>
        <Findings messages={findings} />
        {sample.map((item, at) => (
          <ItemCard key={at} item={item} label={`Item ${at + 1}`} />
        ))}
      </section>
    ),
    yes: 'Publish',
  };
}

export function AcceptHeld({ detail }: { detail: SpiderDetail }): VNode {
  const { project, spider } = detail.spider;
  async function offer(): Promise<Offer> {
    const held = await source('GET /projects/:project/spiders/:spider/held', { project, spider }).read(
      new AbortController().signal,
    );
    return { question: heldQuestion(held, detail), shown: held.version, done: `Published ${held.spider}` };
  }
  return <AcceptButton name={{ project, spider }} offer={offer} />;
}

export function AcceptWarnings({ detail: { spider: entry } }: { detail: SpiderDetail }): VNode {
  const { project, spider, warnings, lastRun } = entry;
  const question = {
    title: `Take the latest crawl of ${spider} as normal?`,
    consequence: 'These warnings will be cleared, and later crawls will be checked against it.',
    body: <Findings messages={warnings.filter(isAcceptable).map(withoutRemedy)} />,
    yes: 'Take as normal',
  };
  return (
    <AcceptButton
      name={{ project, spider }}
      offer={() => ({ question, shown: lastRun ?? '', done: `Accepted ${spider}` })}
    />
  );
}

/** Accepting moves no limit, and mends no delivery or hook, so their messages do not advise it. */
export function isAcceptable({ message }: Warning): boolean {
  return / crawlctl accept \S+ \S+$/.test(message);
}
