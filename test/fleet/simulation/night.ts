import { planOrder } from '../../../src/app/run/plan/plan-order.js';
import { JobOutput } from '../../../src/fleet/job-output.js';
import { DEFAULT_BUDGET } from '../../../src/fleet/policy/budget.js';
import { parseHaltRule } from '../../../src/fleet/policy/halt.js';
import { DEFAULT_SETTINGS, type ParsedSettings } from '../../../src/fleet/policy/run-settings.js';
import { stopForSignal } from '../../../src/fleet/policy/run-stop.js';
import { Supervisor } from '../../../src/fleet/supervisor.js';
import { FakeClock } from './fake-clock.js';
import { type Behaviour, fakeLauncher } from './fake-launcher.js';
import { checkInvariants } from './invariants.js';

export interface SimulatedSpider {
  /** One for each launch; the last one repeats. */
  does?: Behaviour[];
  hosts?: string[];
  lastSeconds?: number;
  after?: string[];
  timesLeftOut?: number;
  continues?: boolean;
  /** What the record answers when the spider is claimed. */
  claim?: 'already-running' | 'already-done';
}

export interface Scenario {
  /** By name, in start order. */
  spiders: Record<string, SimulatedSpider>;
  /** Put them in order as a run of a whole project does. */
  planned?: boolean;
  /** Seconds from the start to the deadline. */
  until?: number;
  /** By spider of another run: how it stands at so many seconds into the night. */
  elsewhere?: Record<string, (seconds: number) => 'live' | 'ok' | 'failed'>;
  slots?: number;
  /** As parsed, in seconds and MB, except that `halt` is as typed. It defaults to `never`. */
  settings?: Partial<Omit<ParsedSettings, 'halt'>> & { halt?: string };
  /** Its memory, and anything else that a measurement should say. */
  machine?: { memoryMb?: number };
  /** At so many seconds into the night: a steering request, or a signal. */
  operator?: { at: number; action?: string; spider?: string; signal?: NodeJS.Signals }[];
  /** A night costs about one step for each of these. The product's is 250. */
  watchMs?: number;
  /** Pass one clock to several nights. */
  clock?: FakeClock;
  conclude?(job, attempt): Promise<unknown>;
}

/**
 * Runs the real supervisor through a night, and checks the invariants. The timeline has the supervisor's events, and
 * `attempt-ended`, `recorded`, `steered` and `signal`, each `at` so many milliseconds into the night.
 */
export async function simulateNight(scenario: Scenario) {
  const { spiders, slots = 1, machine = {}, operator = [], watchMs = 60_000, clock = new FakeClock() } = scenario;
  const { halt = 'never', ...chosen } = scenario.settings ?? {};
  const until = scenario.until === undefined ? null : clock.date() + scenario.until * 1000;
  const settings = { ...DEFAULT_SETTINGS, ...chosen, until, halt: parseHaltRule(halt, 'halt') };
  const began = clock.now();
  const timeline = [];
  const note = (entry) => void timeline.push({ ...entry, at: clock.now() - began });

  const launches = new Map();
  function behaviourOf(spider) {
    const { does = [{}] } = spiders[spider];
    launches.set(spider, (launches.get(spider) ?? 0) + 1);
    return does[launches.get(spider) - 1] ?? does.at(-1);
  }
  const launcher = fakeLauncher({ clock, settings, machine, behaviourOf, watchMs });

  const requests = [];
  const record = {
    claim: ({ spider }, _attempt, admits) => spiders[spider].claim ?? (admits(0) ? 'granted' : 'not-admitted'),
    recordRequeue: (_job, { result }) => note({ type: 'attempt-ended', result, requeued: true }),
    recordResult(_job, result, attempt) {
      if (attempt) note({ type: 'attempt-ended', result, requeued: false });
      note({ type: 'recorded', result });
    },
    statesElsewhere: (names) =>
      new Map(
        names.flatMap((name) =>
          scenario.elsewhere?.[name] ? [[name, scenario.elsewhere[name]((clock.now() - began) / 1000)]] : [],
        ),
      ),
    heartbeat() {},
    takeSteering() {
      for (const request of requests) note({ type: 'steered', ...request });
      return requests.splice(0);
    },
  };

  const given = Object.entries(spiders).map(([spider, { does: _does, claim: _claim, ...facts }], index) => ({
    ...{ hosts: [], lastSeconds: null, after: [], priority: 0, timesLeftOut: 0, failedLastTime: false },
    ...{ spider, ...facts, seq: index + 1, timeoutSeconds: settings.timeout },
    ...{ command: spider, memory: { expectedMb: 50, recorded: false } },
  }));
  const projection = planOrder(given, !scenario.planned, settings, slots, clock.date());
  const { jobs } = projection;
  const capacity = { mode: 'fixed', slots, formulaSlots: slots, cores: 4, budget: DEFAULT_BUDGET };
  const surroundings = {
    ...{ clock, watchMs, launcher, record, emit: note },
    outputFor: () => new JobOutput(null, () => undefined, 'builtin'),
    conclude: scenario.conclude ?? (async (_job, { result }) => result),
  };
  const supervisor = new Supervisor({ jobs, settled: [], capacity, settings }, surroundings, await launcher.measure());

  const cancels = operator.map(({ at, action, spider = null, signal }) =>
    clock.after(at * 1000, () => {
      if (!signal) return void requests.push({ action, spider });
      note({ type: 'signal' });
      supervisor.stop(stopForSignal(signal));
    }),
  );
  const result = await clock.run(supervisor.run());
  for (const cancel of cancels) cancel();

  const starts = timeline.filter(({ type }) => type === 'job-started');
  const night = {
    ...result,
    timeline,
    projection,
    seconds: (clock.now() - began) / 1000,
    /** Each start, as `spider@second`. */
    starts: starts.map(({ spider, at }) => `${spider}@${Math.round(at / 1000)}`),
    reasons: Object.fromEntries(result.results.map(({ spider, reason }) => [spider, reason ?? 'ok'])),
    notices: timeline.flatMap(({ message }) => message ?? []),
  };
  checkInvariants(
    { spiders, slots, settings, machine, watchMs, until: scenario.until, elsewhere: scenario.elsewhere },
    night,
  );
  return night;
}
