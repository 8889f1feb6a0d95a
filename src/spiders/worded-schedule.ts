// Schedules in words, as Algolia's crawler takes them: "every weekday at 3:00 pm", "on monday and friday at 6:30 am".

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const TIME = /(?:^| )at (\d\d?)(?::(\d\d))? ?([ap]m)?(?= |$)/;
/** The last three fields of a cron expression. */
const DAYS: ReadonlyMap<string, string> = new Map([
  ['every weekday', '* * 1-5'],
  ['every weekend', '* * 0,6'],
  ['on the first day of the week', '* * 0'],
  ['on the last day of the week', '* * 6'],
  ['on the first day of the month', '1 * *'],
  ['on the last day of the month', 'L * *'],
]);

function namedDays(words: string): string | null {
  const dayOfMonth = /^on the (\d\d?)(?:st|nd|rd|th)? day of the month$/.exec(words)?.[1];
  if (dayOfMonth) return `${dayOfMonth} * *`;
  const names = /^(?:on|every) (.+)$/.exec(words)?.[1]?.split(/,? and |, ?/) ?? [];
  const days = names.map((name) => WEEKDAYS.findIndex((day) => [day, `${day}s`, day.slice(0, 3)].includes(name)));
  return DAYS.get(words) ?? (days.length > 0 && !days.includes(-1) ? `* * ${days.join(',')}` : null);
}

/** Without a time of day these are intervals, and no concern of this file. */
function countedDays(words: string): string | null {
  if (/^(?:every (?:1 )?day)?$/.test(words)) return '* * *';
  const step = /^every (\d\d?) days$/.exec(words)?.[1];
  return step ? `*/${step} * *` : null;
}

/** The cron expression, or null for any other text. Days without a time mean midnight. */
export function cronOfWords(typed: string): string | null {
  const words = typed.trim().toLowerCase().replace(/\s+/g, ' ');
  const [time, hours = '0', minutes = '0', half] = TIME.exec(words) ?? [];
  const rest = words.replace(TIME, '').trim();
  const days = namedDays(rest) ?? (time === undefined ? null : countedDays(rest));
  if (days === null || (half && Number(hours) > 12)) return null;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  return `${Number(minutes)} ${hour} ${days}`;
}
