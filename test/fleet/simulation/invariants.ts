// What must be true of every night. It replays the timeline with its own bookkeeping, and uses none of the policy.
import assert from 'node:assert/strict';

/** Timers are rounded up to whole milliseconds, and a limit is looked at twice. */
const SLACK_MS = 100;
const NEVER_RETRIED = ['invalid', 'blocked', 'empty', 'held', 'memory', 'output'];

export function checkInvariants(setup, night) {
  eachJobSettlesOnce(setup, night);
  const state = new NightState(setup);
  for (const entry of night.timeline) {
    state.noSlotIdlesUntil(entry.at);
    state.apply(entry);
  }
  assert(night.seconds <= (setup.until ?? Number.POSITIVE_INFINITY), 'the run passed its deadline');
  assert.equal(state.running.size + state.aside.size, 0, 'the run ended while a job was running');
}

function eachJobSettlesOnce({ spiders }, { results, timeline }) {
  const names = Object.keys(spiders).sort();
  assert.deepEqual(results.map(({ spider }) => spider).sort(), names);
  for (const type of ['recorded', 'job-ended']) {
    assert.deepEqual(
      timeline.filter((entry) => entry.type === type).map(({ result }) => result),
      results,
    );
  }
}

class NightState {
  readonly running = new Map();
  /** Attempts that have ended, and wait to hear whether the network was down. */
  readonly aside = new Map();
  readonly #setup;
  /** By spider: when it may start, and as which attempt. */
  readonly #queued;
  readonly #succeeded = new Set();
  readonly #cancelled = new Set();
  readonly #steered = new Map();
  #stoppedAt = null;
  #now = 0;
  #nextStartAt = 0;
  /** When short of memory, processes or time, the supervisor leaves slots empty on purpose. */
  #mayIdle;

  constructor(setup) {
    this.#setup = setup;
    this.#queued = new Map(Object.keys(setup.spiders).map((spider) => [spider, { readyAt: 0, attempt: 1 }]));
    this.#mayIdle = Object.keys(setup.machine).length > 0 || setup.until !== undefined || setup.elsewhere !== undefined;
  }

  noSlotIdlesUntil(at) {
    const since = Math.max(this.#now, this.#nextStartAt);
    if (this.#mayIdle || this.#stoppedAt !== null || this.running.size >= this.#setup.slots) return;
    if (at - since <= SLACK_MS) return;
    for (const [spider, { readyAt }] of this.#queued) {
      const isReady = at - readyAt > SLACK_MS && this.#steeringOf(spider) === 'unpause' && this.#hostsHaveRoom(spider);
      assert(
        !isReady || !this.#isAfterItsUpstreams(spider),
        `a slot was idle until ${at} ms, though ${spider} was ready`,
      );
    }
  }

  apply(entry) {
    for (const [spider, job] of this.running) {
      if (this.#steeringOf(spider) !== 'pause') job.activeMs += entry.at - this.#now;
    }
    this.#now = entry.at;
    if (entry.type === 'job-started') this.#start(entry);
    if (entry.type === 'set-aside') this.#setAside(entry.spider);
    if (entry.type === 'attempt-ended') this.#end(entry);
    if (entry.type === 'job-ended') this.#settle(entry.result);
    if (entry.type === 'steered') this.#steer(entry);
    if (entry.type === 'signal' || entry.message?.startsWith('Halting')) this.#stoppedAt ??= entry.at;
  }

  #start({ spider, attempt, at }) {
    const queued = this.#queued.get(spider);
    assert(queued, `${spider} started while running, or after its result`);
    assert.equal(attempt, queued.attempt, `${spider} has the wrong attempt number`);
    assert(at >= queued.readyAt, `${spider} started before its retry delay was over`);
    assert(at >= this.#nextStartAt, `${spider} started before --delay was over`);
    assert(this.running.size < this.#setup.slots, `${spider} started without a slot`);
    assert(this.#hostsHaveRoom(spider), `${spider} started past --per-host`);
    assert.equal(this.#stoppedAt, null, `${spider} started after the run was stopped`);
    assert.equal(this.#steeringOf(spider), 'unpause', `${spider} started while paused`);
    assert(this.#isAfterItsUpstreams(spider), `${spider} started before a spider that it comes after had succeeded`);
    assert(!this.#cancelled.has(spider), `${spider} started after it was cancelled`);
    this.#queued.delete(spider);
    this.running.set(spider, { attempt, activeMs: 0 });
    this.#nextStartAt = at + this.#setup.settings.delay * 1000;
  }

  #setAside(spider) {
    assert(this.#setup.settings.outageWait > 0, `${spider} waited for the network under --outage-wait 0`);
    this.aside.set(spider, this.running.get(spider));
    this.running.delete(spider);
    this.#mayIdle = true;
  }

  #end({ result: { spider, outcome, reason, exitCode }, requeued, at }) {
    const { retries, retryDelay, timeout, grace, halt } = this.#setup.settings;
    const { attempt, activeMs } = this.running.get(spider) ?? this.aside.get(spider);
    this.running.delete(spider);
    this.aside.delete(spider);
    assert(timeout === 0 || activeMs <= (timeout + grace) * 1000 + SLACK_MS, `${spider} outlived its timeout`);
    assert(reason !== 'timeout' || activeMs >= timeout * 1000, `${spider} was timed out early`);
    assert(outcome !== 'ok' || timeout === 0 || activeMs <= timeout * 1000 + SLACK_MS, `${spider} was not timed out`);
    assert(outcome !== 'ok' || !this.#cancelled.has(spider), `${spider} ran on after it was cancelled`);

    const deservesRetry =
      outcome === 'failed' && attempt < retries && !NEVER_RETRIED.includes(reason) && exitCode !== 127;
    if (!requeued) {
      // A halt with nothing queued gives no notice.
      const isExcused =
        this.#stoppedAt !== null || halt !== null || this.#setup.until !== undefined || this.#cancelled.has(spider);
      assert(!deservesRetry || isExcused, `${spider} was denied a retry`);
    } else if (outcome === 'interrupted') {
      this.#mayIdle = true;
      this.#queued.set(spider, { readyAt: at, attempt });
    } else {
      assert(deservesRetry, `${spider} was retried after ${reason} on attempt ${attempt}`);
      const delay = Math.min(retryDelay * 2 ** (attempt - 1), Math.max(retryDelay, 3600));
      this.#queued.set(spider, { readyAt: at + delay * 1000, attempt: attempt + 1 });
    }
  }

  #settle({ spider, outcome, reason }) {
    this.#queued.delete(spider);
    if (outcome === 'ok' || reason === 'already-done') this.#succeeded.add(spider);
    assert(reason !== 'upstream' || !this.#isAfterItsUpstreams(spider), `${spider} was skipped for no failure`);
  }

  #isAfterItsUpstreams(spider) {
    const { spiders, elsewhere } = this.#setup;
    return (spiders[spider].after ?? []).every((name) =>
      elsewhere?.[name] ? elsewhere[name](this.#now / 1000) === 'ok' : !spiders[name] || this.#succeeded.has(name),
    );
  }

  #steer({ action, spider, at }) {
    if (action === 'cancel' && spider === null) this.#stoppedAt ??= at;
    else if (action === 'cancel') this.#cancelled.add(spider);
    else {
      if (spider === null) this.#steered.clear();
      this.#steered.set(spider, action);
    }
  }

  #steeringOf(spider) {
    return this.#steered.get(spider) ?? this.#steered.get(null) ?? 'unpause';
  }

  #hostsHaveRoom(spider) {
    const { spiders, settings } = this.#setup;
    const users = (host) => [...this.running.keys()].filter((other) => spiders[other].hosts?.includes(host)).length;
    return settings.perHost === 0 || (spiders[spider].hosts ?? []).every((host) => users(host) < settings.perHost);
  }
}
