/** `1 spider`, `1,200 spiders`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Not toLocaleString, whose first use loads 20 ms of locale data. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `512 B`, `1.5 KB`, `45 MB`. */
export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}

/** `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 8): string {
  const rest = names.length - most;
  return rest > 0 ? `${names.slice(0, most).join(', ')} and ${grouped(rest)} more` : names.join(', ');
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

/** `2026-03-04 02:15`, in this machine's time zone. */
export function localTime(time: number | string): string {
  return localIsoTime(time).slice(0, 16).replace('T', ' ');
}

/** `2026-03-04T02:15:00`, in this machine's time zone. */
export function localIsoTime(time: number | string | Date): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** `0%` and `100%` are kept for none and all. */
export function percent(share: number): string {
  return `${share > 0 && share < 1 ? Math.min(Math.max(Math.round(share * 100), 1), 99) : Math.round(share * 100)}%`;
}

/** `12 ok (2 degraded), 1 not started`. */
export function tallyWords(tally: Readonly<Record<string, number>>, degraded = 0): string {
  const note = (outcome: string): string =>
    outcome === 'ok' && degraded > 0 ? ` (${grouped(degraded)} degraded)` : '';
  const present = Object.entries(tally).filter(([, count]) => count > 0);
  return present.map(([outcome, count]) => `${grouped(count)} ${outcome.replace('-', ' ')}${note(outcome)}`).join(', ');
}

/** `blocked: the site refused…`, but `exit code 3`. */
export function causeOf({
  reason,
  detail,
}: {
  readonly reason: string | null;
  readonly detail: string | null;
}): string {
  if (reason === null) return detail ?? '';
  return detail?.startsWith(`${reason} `) ? detail : `${reason}: ${detail}`;
}
