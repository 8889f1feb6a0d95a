import type { PageOutcome } from '../dataset/page.js';
import type { Contact } from '../model/contact.js';
import { hostAndPort, isNetworkFault } from '../text/network-faults.js';

export const NO_CONTACT: Contact = { answered: 0, unanswered: 0 };

export function withPage(contact: Contact, url: string, { result, reason = '', status }: PageOutcome): Contact {
  if (result === 'failed' && isNetworkFault(reason)) {
    return { ...contact, unanswered: contact.unanswered + 1, cause: reason, host: hostAndPort(url) };
  }
  return status === undefined ? contact : { ...contact, answered: contact.answered + 1 };
}
