import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatOfAddress, PAYLOADS, payloadForAddress } from '../../../src/app/notify/formats.js';
import { pingUrl } from '../../../src/app/notify/heartbeat.js';
import { runNotification } from '../../../src/app/notify/notification.js';
import { reportOn } from '../../../src/app/report/project-report.js';
import { REPORT_SECTIONS } from '../../../src/model/spider-states.js';

const CHATS = ['slack', 'discord', 'teams', 'google-chat'];

function entry(spider, detail, more = {}) {
  return { spider, reason: 'blocked', detail, runs: 1, warnings: [], lastOkAt: null, brokenSince: null, ...more };
}

function payloadOf(format, lists, errors = []) {
  const run = { run: 'r1', status: 'finished', exitStatus: 1, errors };
  return PAYLOADS[format](runNotification({ ...reportOn('news', []), ...lists }, run));
}

function shownBy(payload) {
  const blocks = payload.attachments?.[0].content.body;
  return blocks?.map(({ text, inlines }) => text ?? inlines[0].text).join('\n') ?? payload.text ?? payload.content;
}

function expectWithinLimit(format, payload) {
  if (format === 'teams') expect(JSON.stringify(payload).length * 2).toBeLessThan(28_000);
  else expect(shownBy(payload).length).toBeLessThanOrEqual(format === 'discord' ? 2000 : 4000);
}

test.each([
  ['https://hooks.slack.com/services/T0/B0/x', 'slack'],
  ['https://hooks.slack.com/triggers/T0/1/x', 'json'],
  ['https://discord.com/api/webhooks/1/x?thread_id=2', 'discord'],
  ['https://canary.discordapp.com/api/v10/webhooks/1/x', 'discord'],
  ['https://chat.googleapis.com/v1/spaces/A/messages?key=k&token=t', 'google-chat'],
  ['https://acme.webhook.office.com/webhookb2/x', 'teams'],
  ['https://outlook.office.com/webhook/x', 'teams'],
  ['https://prod-1.westus.logic.azure.com:443/workflows/x/triggers/manual/paths/invoke', 'teams'],
  ['https://default1.2d.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/x', 'teams'],
  ['https://hooks.slack.com.example/services/x', 'json'],
  ['https://hooks.example/a.webhook.office.com/x', 'json'],
])('%s takes the format %s', (address, format) => {
  expect(formatOfAddress(new URL(address))).toBe(format);
});

test('a workflow that reads the JSON still gets its keys, beside the card', () => {
  const run = { run: 'r1', status: 'finished', exitStatus: 1, errors: [] };
  const notification = runNotification(reportOn('news', []), run);
  const payloadAt = (host) => payloadForAddress(new URL(`https://${host}/x`), notification);
  expect(payloadAt('a.westus.logic.azure.com')).toEqual({
    ...PAYLOADS.json(notification),
    ...PAYLOADS.teams(notification),
  });
  expect(payloadAt('acme.webhook.office.com')).toEqual(PAYLOADS.teams(notification));
});

test('each service gets the payload that it expects', () => {
  const lists = { newlyBroken: [entry('bbc', 'Q&A refused')] };
  const headline = 'news: 1 newly broken, 0 healthy';
  const block = '```\nNewly broken\n  bbc  blocked: Q&A refused\n\nRun r1 finished.\n```';
  expect(payloadOf('slack', lists)).toEqual({
    text: `*${headline}*\n${block.replace('&', '&amp;')}`,
    unfurl_links: false,
    unfurl_media: false,
  });
  expect(payloadOf('discord', lists)).toEqual({
    content: `**${headline}**\n${block}`,
    allowed_mentions: { parse: [] },
    flags: 4,
  });
  expect(payloadOf('google-chat', lists)).toEqual({ text: `*${headline}*\n${block}` });
  const body = [
    { type: 'TextBlock', text: headline },
    { type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: 'Newly broken', weight: 'Bolder' }] },
    { inlines: [{ type: 'TextRun', text: 'bbc – blocked: Q&A refused' }] },
    { inlines: [{ text: 'Run r1 finished.' }] },
  ];
  expect(payloadOf('teams', lists)).toMatchObject({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: { type: 'AdaptiveCard', body } }],
  });
  expect(payloadOf('json', lists)).toMatchObject({ ...lists, project: 'news', run: 'r1', exitStatus: 1, errors: [] });
});

test.each(CHATS)("%s shows a site's words as text", (format) => {
  const words = '``` @everyone @here <!channel> <users/all> <@1> [bank](https://x.example) {{DATE(1)}}\n# big';
  const shown = shownBy(payloadOf(format, { newlyBroken: [entry('a', words)] }, [words]));
  expect(shown).not.toMatch(/@everyone|@here|[<>]|\]\(|\{\{|^# big/m);
  expect(shown.match(/`/g) ?? []).toHaveLength(format === 'teams' ? 0 : 6);
  expect(shown).toContain('https://x.example');
});

test.each(CHATS)('%s cuts a long report to its limit, and keeps every section with its count', (format) => {
  const many = (more) => Array.from({ length: 400 }, (_, n) => entry(`spider${n}`, `no ${n} `.repeat(20), more));
  const warnings = [{ check: 'field', message: 'price is filled in 0% of 60 items' }];
  const causes = [{ section: 'stillBroken', cause: 'connection refused', count: 2, since: null, spiders: ['x', 'y'] }];
  const payload = payloadOf(format, {
    newlyBroken: many(),
    degraded: many({ warnings, isNew: true }),
    stillBroken: [entry('x', ''), entry('y', '')],
    paused: [entry('resting', 'paused a week ago')],
    causes,
  });
  expectWithinLimit(format, payload);
  const shown = shownBy(payload);
  const [named, rest] = [shown.match(/blocked: no/g).length, Number(/and (\d+) more/.exec(shown)[1])];
  expect(named + rest).toBe(400);
  expect(shown).toMatch(/Newly degraded.*price is filled.*2 × connection refused.*Paused.*resting.*Run r1 finished/s);
});

test('no report passes a limit or leaves a code block open', () => {
  const piece = fc.constantFrom('&', '`', '😀', '"', '@here', 'word ', '\n');
  const words = fc.tuple(piece, fc.nat(900)).map(([text, times]) => text.repeat(times));
  const check = (format, detail, errors) => {
    const warnings = errors.map((message) => ({ check: 'field', message }));
    const lists = Object.fromEntries(REPORT_SECTIONS.map((key) => [key, [entry('a', detail, { warnings })]]));
    const payload = payloadOf(format, lists, errors);
    expectWithinLimit(format, payload);
    expect(shownBy(payload).isWellFormed()).toBe(true);
    if (format !== 'teams') expect(shownBy(payload)).toMatch(/^[^`]+```[^`]+```$/);
  };
  const inputs = [fc.constantFrom(...CHATS), words, fc.array(words, { maxLength: 8 })];
  fc.assert(fc.property(...inputs, check), { seed: 1, numRuns: 25 });
});

test.each([
  ['https://hc.example/abc', 'start', 'https://hc.example/abc/start?rid=r'],
  [
    'https://hc.example/key/slug/?create=1&a=b%20c,d',
    'fail',
    'https://hc.example/key/slug/fail?create=1&a=b%20c,d&rid=r',
  ],
  ['https://hc.example/abc/?flag', 'success', 'https://hc.example/abc/?flag&rid=r'],
])('the heartbeat %s keeps its query when it signals %s', (base, signal, expected) => {
  expect(pingUrl(new URL(base), { signal, rid: 'r' }).href).toBe(expected);
});
