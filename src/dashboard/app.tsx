import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { type Address, useAddress } from './address.js';
import { apiKey, signOut } from './connection/key.js';
import { link, useLiveEvents } from './connection/live-events.js';
import { followingLink } from './connection/sign-in.js';
import { useKeptFocus, useKeptScroll } from './keep-place.js';
import { AddSitePage } from './pages/definition/add-site-page.js';
import { FleetPage } from './pages/fleet/fleet-page.js';
import { RunPage } from './pages/run/run-page.js';
import { RunsPage } from './pages/run/runs-page.js';
import { SignIn } from './pages/sign-in.js';
import { SpiderPage } from './pages/spider/spider-page.js';
import { Badge } from './parts/badge.js';
import { Empty, Notice } from './parts/notices.js';
import { Tabs } from './parts/tabs.js';
import { Toasts } from './parts/toasts.js';

const LINK_TONES = { connecting: 'plain', live: 'good', disconnected: 'bad' } as const;

function pageAt({ path: [section, first, second, tab = ''], query }: Address): VNode {
  if (section === undefined) return <FleetPage query={query} />;
  if (section === 'add') return <AddSitePage query={query} />;
  if (section === 'runs') return first ? <RunPage key={first} id={first} query={query} /> : <RunsPage query={query} />;
  if (section === 'spiders' && first && second)
    return <SpiderPage key={`${first}/${second}`} project={first} spider={second} tab={tab} query={query} />;
  return (
    <Empty title="There is no such page">
      <a href="#/">Go to the fleet</a>
    </Empty>
  );
}

function Frame(): VNode {
  useLiveEvents();
  const address = useAddress();
  const state = link.value;
  const main = useRef<HTMLElement>(null);
  useKeptScroll();
  useKeptFocus(main);
  const inRuns = address.path[0] === 'runs';
  return (
    <>
      <header class="top">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <div>
          <a class="brand" href="#/" aria-label="parallel-crawl">
            <img src="icon.svg" alt="" width="24" height="24" />
            <span>parallel-crawl</span>
          </a>
          <Tabs
            label="Sections"
            tabs={[
              { label: 'Fleet', href: '#/', current: !inRuns },
              { label: 'Runs', href: '#/runs', current: inRuns },
            ]}
          />
          <Badge tone={LINK_TONES[state]}>{state}</Badge>
          <button type="button" class="small quiet" onClick={signOut}>
            Sign out
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {state === 'disconnected' && (
          <Notice tone="bad" title="The server does not answer">
            What you see may be out of date. Runs go on without the server, and this page catches up by itself once{' '}
            <code>crawlctl serve</code> is back.
          </Notice>
        )}
        {pageAt(address)}
      </main>
      <Toasts />
    </>
  );
}

export function App(): VNode | null {
  const key = apiKey.value;
  if (followingLink.value) return null;
  return key === null ? (
    <main>
      <SignIn />
    </main>
  ) : (
    <Frame key={key} />
  );
}
