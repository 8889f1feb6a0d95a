import type { VNode } from 'preact';
import type { CrawlSpeed } from '../../../model/run-views.js';
import { post } from '../../connection/api.js';
import { ActionButton, perform } from '../../parts/action-button.js';
import { Card } from '../../parts/card.js';
import { Notice } from '../../parts/notices.js';
import { roughly } from '../../parts/units.js';

const PRESETS = [0.5, 1, 2, 5, 10, 25];

function wordRate(pagesPerSecond: number | null): string {
  if (pagesPerSecond === null) return 'no limit';
  return `${roughly(pagesPerSecond)} ${pagesPerSecond === 1 ? 'page' : 'pages'} a second`;
}

export function SpeedControl({ run, spider, speed }: { run: string; spider: string; speed: CrawlSpeed }): VNode {
  const { configured, override, slowed } = speed;
  const request = (pagesPerSecond: number | null) => (): Promise<unknown> =>
    post('POST /runs/:run/speed', { run }, { spiders: [spider], pagesPerSecond });
  const set = (rate: number): Promise<void> => perform(request(rate), `Set ${spider} to ${wordRate(rate)}`);
  const note =
    override === null
      ? `Its own rate for each host: ${wordRate(configured)}`
      : `At most ${wordRate(override)} for each host, for the rest of this run`;
  const tools = (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        void set(Number(new FormData(event.currentTarget).get('rate')));
      }}
    >
      <span class="row chips">
        {PRESETS.map((rate) => (
          <button key={rate} type="button" class="chip" aria-pressed={rate === override} onClick={() => set(rate)}>
            {rate}/s
          </button>
        ))}
      </span>
      <input
        type="number"
        name="rate"
        aria-label="Pages a second"
        placeholder="pages/s"
        min="0.001"
        max="100000"
        step="any"
        required
      />
      <button type="submit">Set</button>
      {override !== null && (
        <ActionButton request={request(null)} done={`${spider} is back at its own rate: ${wordRate(configured)}`}>
          Reset
        </ActionButton>
      )}
    </form>
  );
  return (
    <Card title="Speed" note={note} tools={tools}>
      {slowed && (
        <div class="padded">
          <Notice tone="warn" title={`The crawler has slowed itself to ${wordRate(slowed.pagesPerSecond)}`}>
            {slowed.reason}
          </Notice>
        </div>
      )}
    </Card>
  );
}
