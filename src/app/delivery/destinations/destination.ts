import type { Delivery } from '../../../dataset/feed/deliveries.js';
import type { Feed } from '../../../dataset/feed/feed-file.js';
import { UserError } from '../../../errors/user-error.js';
import type { DeliveryResult, DestinationConfig } from '../../../model/delivery.js';
import type { Workspace } from '../../../model/workspace.js';

/** `scrapai` is a checkout's own upload, which keeps ScrapAI's variables and its layout of keys. */
export type DestinationSettings = DestinationConfig & { readonly scrapai?: boolean };

export interface DestinationContext {
  readonly workspace: Workspace;
  readonly project: string;
  readonly feed: Feed;
  /** For what can never be sent. */
  note(message: string): void;
}

export interface Batch {
  /** The delivery's position once this has arrived. */
  readonly position: string;
  /** Resolves, with how many units went, once they are safely there. After a kill the same batch is sent again. */
  send(): Promise<number>;
}

/** Making one connects to nothing. */
export interface Destination {
  /** Where the items end up, without credentials. Another place is owed everything. */
  readonly place: string;
  readonly unit: DeliveryResult['unit'];
  /** Whether the feed must be up to date first. */
  readonly readsFeed: boolean;
  /** Null when nothing is owed. */
  nextBatch(delivery: Delivery): Batch | null;
  /** Before the first `send`. Returns what tells the place from an earlier one at its address. */
  open?(): Promise<string | null>;
  close?(): Promise<void>;
  /** The cause and the remedy, for an error that is no UserError. */
  explain?(error: unknown): string;
}

/** The settings have their variables filled in. */
export type DestinationMaker = (settings: DestinationSettings, context: DestinationContext) => Destination;

/** The fault lies in what was sent, so other spiders may still be tried. */
export class BatchFault extends UserError {}
