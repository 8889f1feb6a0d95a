import type { VNode } from 'preact';
import type { HeldPreview } from '../../../model/held-crawl.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { findingOf, isAcceptable } from '../../../model/warnings.js';
import type { SpiderName } from '../../../text/names.js';
import { counted, localTime } from '../../../text/wording.js';
import { post, source } from '../../connection/api.js';
import { type Action, ActionButton, OfferButton, type Question } from '../../parts/action-button.js';
import { shownCrawl } from './crawl-standing.js';
import { ItemCard } from './item-card.js';

/** The server refuses it if the crawl that was `shown` has been replaced since. */
async function accept(name: SpiderName, shown: string): Promise<void> {
  const body = { spiders: [name.spider], shown: { [name.spider]: shown } };
  const { refused } = await post('POST /projects/:project/accept', name, body);
  if (refused[0]) throw new Error(refused[0].detail);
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
  async function offer(): Promise<Action<void>> {
    const held = await source('GET /projects/:project/spiders/:spider/held', { project, spider }).read(
      new AbortController().signal,
    );
    return {
      confirm: heldQuestion(held, detail),
      request: () => accept({ project, spider }, held.version),
      done: `Published ${held.spider}`,
    };
  }
  return (
    <OfferButton look="primary" offer={offer}>
      Accept
    </OfferButton>
  );
}

export function AcceptWarnings({ detail: { spider: entry } }: { detail: SpiderDetail }): VNode {
  const { project, spider, warnings, lastRun } = entry;
  const question = {
    title: `Take the latest crawl of ${spider} as normal?`,
    consequence: 'These warnings will be cleared, and later crawls will be checked against it.',
    body: <Findings messages={warnings.filter(isAcceptable).map(({ message }) => findingOf(message))} />,
    yes: 'Take as normal',
  };
  return (
    <ActionButton
      look="primary"
      confirm={question}
      request={() => accept({ project, spider }, lastRun ?? '')}
      done={`Accepted ${spider}`}
    >
      Accept
    </ActionButton>
  );
}
