import type * as z from 'zod';
import type { PaginatedListing } from '../../model/definition.js';
import { amount, keys, positiveCount, text, webUrl } from './values.js';

// The browser reads these selectors, and knows more than our own engine, such as :has-text().
export const paginatedListing: z.ZodType<PaginatedListing> = keys({
  url: webUrl.describe('The first page of the listing'),
  link_selector: text.describe('The links to articles'),
  next_selector: text.describe('The button that shows the next page'),
  wait_selector: text.optional().describe('Wait for this element on each page'),
  max_pages: positiveCount.optional().describe('100 by default'),
  click_delay: amount.optional().describe('Seconds to wait after each click; 1.5 by default'),
});
