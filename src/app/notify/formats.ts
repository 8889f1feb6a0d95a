// What each service wants posted. Part of every message comes from sites, and must stay text.
import type { NotifyFormat } from '../../model/project.js';
import { fitMessage, type Message } from './fit-message.js';
import { type Notification, textOf } from './notification.js';

/** Slack splits a longer text into several messages, which tears the code block. Google Chat refuses 4,097. */
const MOST_TEXT_CHARACTERS = 4000;
const MOST_DISCORD_CHARACTERS = 2000;
/** Teams takes 28 KB, with what it adds itself, and may count them in UTF-16. */
const MOST_TEAMS_BYTES = 24_000;
const DISCORD_SUPPRESS_EMBEDS = 4;
const ZERO_WIDTH_SPACE = '\u200b';

const WORKFLOW = /^[^/]+\.(?:logic\.azure\.(?:com|us)|api\.powerplatform\.com)\//;
const FORMATS_BY_ADDRESS: readonly (readonly [RegExp, NotifyFormat])[] = [
  [/^hooks\.slack(?:-gov)?\.com\/services\//, 'slack'],
  [/^(?:\w+\.)?discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\//, 'discord'],
  [/^chat\.googleapis\.com\//, 'google-chat'],
  [WORKFLOW, 'teams'],
  [/^[^/]+\.webhook\.office(?:365)?\.(?:com|us)\//, 'teams'],
  [/^outlook\.office(?:365)?\.com\/webhook/, 'teams'],
];

export function formatOfAddress({ hostname, pathname }: URL): NotifyFormat {
  return FORMATS_BY_ADDRESS.find(([pattern]) => pattern.test(hostname + pathname))?.[1] ?? 'json';
}

/** Chat services read <…> as a mention or a link, and not all of them have an escape for it. */
function withoutAngles(text: string): string {
  return text.replaceAll('<', '‹').replaceAll('>', '›');
}

/** Looks the same, but ends no code block and makes no mention, labelled link or Adaptive Card function. */
function inert(text: string): string {
  return withoutAngles(text)
    .replaceAll('`', 'ˋ')
    .replace(/@(?=everyone|here|channel|all)|\](?=\()|\{(?=\{)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

/** The code block keeps the columns in line, and no markup is read inside it. */
function fenced({ headline, body }: Message, bold: string): string {
  return [`${bold}${inert(headline).replaceAll('*', '∗')}${bold}`, '```', ...body.map(inert), '```'].join('\n');
}

function fittedText(notification: Notification, most: number, write: (message: Message) => string): string {
  return write(fitMessage(notification, (message) => write(message).length <= most));
}

/** A TextRun, unlike a TextBlock, is not read as Markdown. Workflows and the older connectors both take this card. */
function teamsCard({ headline, body }: Message): object {
  const lines = body.flatMap((line, index) => {
    if (line === '') return [];
    const startsSection = index === 0 || body[index - 1] === '';
    const isTitle = startsSection && body[index + 1]?.startsWith(' ');
    const text = inert(line.trim().replace(/ {2,}/, ' – '));
    const inlines = [{ type: 'TextRun', text, ...(isTitle && { weight: 'Bolder' }) }];
    return { type: 'RichTextBlock', spacing: startsSection ? 'Medium' : 'None', inlines };
  });
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body: [{ type: 'TextBlock', text: inert(headline), size: 'Medium', weight: 'Bolder', wrap: true }, ...lines],
  };
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  return { type: 'message', attachments: [attachment] };
}

function fitsTeams(message: Message): boolean {
  const json = JSON.stringify(teamsCard(message));
  return Math.max(Buffer.byteLength(json, 'utf8'), Buffer.byteLength(json, 'utf16le')) <= MOST_TEAMS_BYTES;
}

export const PAYLOADS: Readonly<Record<NotifyFormat, (notification: Notification) => object>> = {
  json: (notification) => ({ ...notification.facts, text: withoutAngles(textOf(notification)) }),
  // No blocks: Mattermost and Rocket.Chat take Slack's payload, and read only its text.
  slack: (notification) => ({
    text: fittedText(notification, MOST_TEXT_CHARACTERS, (message) => fenced(message, '*').replaceAll('&', '&amp;')),
    unfurl_links: false,
    unfurl_media: false,
  }),
  discord: (notification) => ({
    content: fittedText(notification, MOST_DISCORD_CHARACTERS, (message) => fenced(message, '**')),
    allowed_mentions: { parse: [] },
    flags: DISCORD_SUPPRESS_EMBEDS,
  }),
  teams: (notification) => teamsCard(fitMessage(notification, fitsTeams)),
  // Google Chat refuses any key that it does not know.
  'google-chat': (notification) => ({
    text: fittedText(notification, MOST_TEXT_CHARACTERS, (message) => fenced(message, '*')),
  }),
};

/** A workflow's address does not say whether it posts to Teams or reads the JSON itself, so it gets both. */
export function payloadForAddress(url: URL, notification: Notification): object {
  const payload = PAYLOADS[formatOfAddress(url)](notification);
  return WORKFLOW.test(url.hostname + url.pathname) ? { ...PAYLOADS.json(notification), ...payload } : payload;
}
