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
import { checkOutageInvariants } from './outage-invariants.js';

export interface SimulatedSpider {
  /** One for each launch; the last one repeats. */
  does?: Behaviour[];
  hosts?: string[];
  lastSeconds?: number;
  after?: string[];
  timesLeftOut?: number;
  continues?: boolean;
  failedLastTime?: boolean;
  isBuiltin?: boolean;
  /** These three need the scenario's `network`. A dead site never answers, and a silent command counts no requests. */
  isDead?: boolean;
  isSilent?: boolean;
  /** One that goes direct is spared the outages. */
  route?: 'direct' | 'proxy';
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
  network?: {
    /** From and to, in seconds into the night. */
    down?: [number, number][];
    /** Seconds from a crawl's first lost page until it gives up. */
    failsAfter?: number;
    ofProxy?: boolean;
    probe?: 'works' | 'missing';
  };
  /** As parsed, in seconds and MB, except that `halt` is as typed. It is `never` unless given, or given as `default`. */
  settings?: Partial<Omit<ParsedSettings, 'halt'>> & { halt?: string };
  /** Its memory, and anything else that a measurement should say. */
  machine?: { memoryMb?: number; cores?: number };
  /** `-j auto`, with `slots` as the most. */
  auto?: boolean;
  /** How many jobs the plan counts on running at once, if not `slots`. */
  atOnce?: number;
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
 * `set-aside`, `attempt-ended`, `recorded`, `steered` and `signal`, each `at` so many milliseconds into the night.
 */
export async function simulateNight(scenario: Scenario) {
  const { spiders, slots = 1, machine = {}, operator = [], watchMs = 60_000, clock = new FakeClock() } = scenario;
  const { halt = 'never', ...chosen } = scenario.settings ?? {};
  const until = scenario.until === undefined ? null : clock.date() + scenario.until * 1000;
  const rule = halt === 'default' ? DEFAULT_SETTINGS.halt : parseHaltRule(halt, 'halt');
  const settings = { ...DEFAULT_SETTINGS, ...chosen, until, halt: rule };
  const began = clock.now();
  const timeline = [];
  const note = (entry) => void timeline.push({ ...entry, at: clock.now() - began });

  const launches = new Map();
  function behaviourOf(spider) {
    const { does = [{}] } = spiders[spider];
    launches.set(spider, (launches.get(spider) ?? 0) + 1);
    return does[launches.get(spider) - 1] ?? does.at(-1);
  }
  const elapsed = () => (clock.now() - began) / 1000;
  const network = scenario.network && { down: [], ...scenario.network, seconds: elapsed };
  const launcher = fakeLauncher({ clock, settings, machine, behaviourOf, watchMs, spiders, network });
  async function isUp() {
    await new Promise((resolve) => clock.after(100, resolve));
    return !network?.down.some(([from, to]) => from <= elapsed() && elapsed() < to);
  }
  const access = {
    runProbe: { works: isUp, missing: async () => null }[network?.probe],
    ...{ answers: isUp, wroteNothing: () => false, discard() {} },
  };
  const heartbeats = [];

  const requests = [];
  const record = {
    claim: ({ spider }, _attempt, admits) => spiders[spider].claim ?? (admits(0) ? 'granted' : 'not-admitted'),
    recordRequeue: (_job, { result }) => note({ type: 'attempt-ended', result, requeued: true }),
    recordWait: ({ spider }) => note({ type: 'set-aside', spider }),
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
    circlesElsewhere: () => new Map(),
    heartbeat: ({ outage, wontFit }) => (network || scenario.auto) && heartbeats.push({ outage, wontFit }),
    isMuted: () => false,
    takeSteering() {
      for (const request of requests) note({ type: 'steered', ...request });
      return requests.splice(0);
    },
  };

  const given = Object.entries(spiders).map(([spider, { does: _does, claim: _claim, ...facts }], index) => ({
    ...{ hosts: [], lastSeconds: null, after: [], priority: 0, timesLeftOut: 0, failedLastTime: false },
    ...{ spider, ...facts, seq: index + 1, timeoutSeconds: settings.timeout },
    ...{
      command: facts.isBuiltin ? null : spider,
      memory: { expectedMb: scenario.auto ? DEFAULT_BUDGET.regularMb : 50, recorded: false },
    },
  }));
  const { atOnce = slots } = scenario;
  const projection = planOrder(given, !scenario.planned, settings, atOnce, clock.date());
  const { jobs } = projection;
  const mode = scenario.auto ? { mode: 'auto', formulaSlots: 2 } : { mode: 'fixed', formulaSlots: slots };
  const capacity = { ...mode, slots, cores: machine.cores ?? 4, budget: DEFAULT_BUDGET };
  const surroundings = {
    ...{ clock, watchMs, launcher, record, network: access, emit: note },
    outputFor: () => new JobOutput(null, () => undefined, 'builtin'),
    conclude: scenario.conclude ?? (async (_job, { result }) => result),
  };
  const supervisor = new Supervisor(
    { jobs, settled: [], capacity, atOnce, settings },
    surroundings,
    await launcher.measure(),
  );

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
    heartbeats,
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
  checkOutageInvariants({ network, settings, watchMs }, night);
  return night;
}
