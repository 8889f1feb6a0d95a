import type { Definition } from '../../model/definition.js';
import { MASK } from '../../text/printable.js';
import { withMaskedHeaders } from '../definitions/guard/masks.js';

/** Any word of a command may be a key too. */
export function maskedDefinition(definition: Definition): Definition {
  const masked = withMaskedHeaders(definition);
  return masked.command === undefined ? masked : { ...masked, command: MASK };
}
