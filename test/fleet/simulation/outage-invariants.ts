// What must be true of a night whose network may go down. Like the other invariants, it uses none of the policy.
import assert from 'node:assert/strict';

const SHORTEST_PAUSE_MS = 2000;

export function checkOutageInvariants({ network, settings, watchMs }, { timeline, results, outages, seconds }) {
  const spans = (network?.down ?? []).map(([from, to]) => [from * 1000, to * 1000]);
  const notices = timeline.filter(({ message }) => message?.startsWith('Our own network'));
  const spanOf = ({ at }) => spans.findLast(([from]) => from <= at);
  for (const notice of notices) {
    const span = spanOf(notice);
    assert(span, 'an outage was told of, though the network had never been down');
    const starts = timeline.filter(({ type, at }) => type === 'job-started' && at > notice.at && at < span[1]);
    assert(starts.length <= (span[1] - notice.at) / SHORTEST_PAUSE_MS + 1 || starts.length === 0, 'jobs kept starting');
    const judged = timeline.find(
      ({ type, at, result }) =>
        type === 'recorded' && at > notice.at && at < span[1] && result.reason === 'unreachable',
    );
    assert(!judged, `${judged?.result.spider} was judged in an outage`);
    const end = Math.min(span[1], seconds * 1000);
    assert(end <= notice.at + settings.outageWait * 1000 + watchMs + 60_000, 'it waited past --outage-wait');
  }
  assert.equal(new Set(notices.map(spanOf)).size, notices.length, 'one outage was told of twice');
  assert(outages.length >= notices.length, 'an outage is missing from the result');
  if (results.some(({ reason }) => reason === 'outage')) {
    const isLongEnough = seconds * 1000 >= (spanOf(notices.at(-1))?.[0] ?? 0) + settings.outageWait * 1000;
    assert(isLongEnough && outages.at(-1).until === null, 'it gave up on the network early');
  }
}
