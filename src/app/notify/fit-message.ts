import { printable } from '../../text/printable.js';
import { counted, shortened } from '../../text/wording.js';
import { MOST_LISTED, type Notification } from './notification.js';

const LONGEST_HEADLINE = 250;
const LONG_LINE = 600;
const SHORT_LINE = 160;

export interface Message {
  readonly headline: string;
  readonly body: readonly string[];
}

function messageOf(notification: Notification, most: number, width: number): Message {
  const [headline = '', ...body] = notification.lines(most).map(printable);
  return {
    headline: shortened(headline, LONGEST_HEADLINE),
    body: body.slice(body[0] === '' ? 1 : 0).map((line) => shortened(line, width)),
  };
}

/** The fullest message that fits. Lists shrink first, so that every section keeps its title and its count. */
export function fitMessage(notification: Notification, fits: (message: Message) => boolean): Message {
  for (let most = MOST_LISTED; most > 0; most -= 1) {
    const message = messageOf(notification, most, LONG_LINE);
    if (fits(message)) return message;
  }
  const { headline, body } = messageOf(notification, 1, SHORT_LINE);
  const cutTo = (kept: number): Message => {
    const rest = body.length - kept;
    return { headline, body: rest > 0 ? [...body.slice(0, kept), `and ${counted(rest, 'more line')}`] : body };
  };
  if (fits(cutTo(body.length))) return cutTo(body.length);
  let kept = 0;
  while (fits(cutTo(kept + 1))) kept += 1;
  return cutTo(kept);
}
