import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import type { SpiderName } from '../../../text/names.js';
import { type Address, linkTo, runLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { MuteButton, UnmuteButton } from '../../pages/fleet/mute-button.js';
import { StateBadge } from '../../parts/badge.js';
import { Heading } from '../../parts/heading.js';
import { Loaded } from '../../parts/loaded.js';
import { When } from '../../parts/time.js';
import { StartButton, SteerButtons } from '../controls.js';
import { HealthNotices } from './health-notices.js';
import { TrialNotice } from './job-notices.js';
import { SpiderTabs } from './spider-tabs.js';
import { WhyCard } from './why-card.js';

const TRIAL_ITEMS = 5;

function Summary({ entry }: { entry: FleetSpider }): VNode {
  const { project, spider, lastOkAt, nextDueAt, restsUntil, live, lastRun } = entry;
  const isResting = nextDueAt !== null && restsUntil !== null && restsUntil > nextDueAt;
  const run = live?.run ?? lastRun;
  return (
    <>
      Project <a href={linkTo([], { project })}>{project}</a>
      {lastOkAt && (
        <>
          {' '}
          · last success <When at={lastOkAt} />
        </>
      )}
      {nextDueAt && !live && (
        <>
          {' '}
          · due <When at={isResting ? restsUntil : nextDueAt} />
          {isResting && ', after a stop'}
        </>
      )}
      {run && (
        <>
          {' '}
          · <a href={runLink(run, { spider })}>run and log</a>
        </>
      )}
    </>
  );
}

function Buttons({ entry: { project, spider, state, live, command } }: { entry: FleetSpider }): VNode | null {
  if (live) return <SteerButtons run={live.run} spider={spider} state={state} />;
  if (state === 'invalid') return null;
  return (
    <>
      {!command && (
        <StartButton
          project={project}
          spiders={[spider]}
          limit={TRIAL_ITEMS}
          look=""
          label={`Trial of ${TRIAL_ITEMS} items`}
        />
      )}
      <StartButton project={project} spiders={[spider]} look="primary" label="Start" />
    </>
  );
}

function Muting({ entry: { project, spider, mute, state } }: { entry: FleetSpider }): VNode | null {
  if (state === 'inactive') return null;
  return mute ? <UnmuteButton spiders={[{ project, spider }]} /> : <MuteButton spiders={[{ project, spider }]} />;
}

export function SpiderPage({
  project,
  spider,
  tab,
  query,
}: SpiderName & { tab: string; query: Address['query'] }): VNode {
  const place = { project, spider, crawl: query.crawl };
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider', place)}>
      {(detail) => {
        const { spider: entry } = detail;
        return (
          <>
            <Heading title={spider} badge={<StateBadge state={entry.state} />} note={<Summary entry={entry} />}>
              <Muting entry={entry} />
              <Buttons entry={entry} />
            </Heading>
            <HealthNotices detail={detail} />
            {/* That tab starts trials too, and shows the notice beside its editor. */}
            {tab !== 'definition' && <TrialNotice detail={detail} />}
            <WhyCard detail={detail} query={query} startsOpen={tab === ''} />
            <SpiderTabs tab={tab} place={place} query={query} detail={detail} />
          </>
        );
      }}
    </Loaded>
  );
}
