import { setTimeout as sleep } from 'node:timers/promises';
import type { OutputStream } from '../../fleet/launcher.js';
import { Wakeup } from '../../fleet/wakeup.js';
import { MB } from '../../model/units.js';
import type { JobChannel } from '../database/chunked-files.js';
import { addOutput, type OutputPiece, unreadBytes } from '../database/output-pieces.js';

const BATCH_MS = 200;
const PIECE_BYTES = 64 * 1024;
/** Past this in memory, the child waits. */
const MOST_PENDING_BYTES = MB;
/** Past this in the database, the child waits for a slow submitter, but not for a dead one. */
const MOST_UNREAD_BYTES = 64 * MB;
const READER_TIMEOUT_MS = 30_000;
const GAP_NOTE = Buffer.from('[some output is left out here: no run was reading it]\n');

/** Sends one job's lines to its submitter, in batches. */
export class Outbox {
  readonly #channel: JobChannel;
  readonly #turn: number;
  readonly #onSent: () => void;
  readonly #wakeup = new Wakeup();
  #pending: { stream: OutputStream; parts: Buffer[]; bytes: number }[] = [];
  #pendingBytes = 0;
  #sending: Promise<void> | null = null;
  #waiters: (() => void)[] = [];
  #seq = 0;
  #unreadBytes = 0;
  #readAt = performance.now();
  #hasGap = false;
  #isClosing = false;

  constructor(channel: JobChannel, turn: number, onSent: () => void) {
    this.#channel = channel;
    this.#turn = turn;
    this.#onSent = onSent;
  }

  /** A promise asks for no more until it resolves. */
  take(stream: OutputStream, lines: Buffer): Promise<void> | undefined {
    const last = this.#pending.at(-1);
    const piece = last?.stream === stream && last.bytes < PIECE_BYTES ? last : { stream, parts: [], bytes: 0 };
    if (piece !== last) this.#pending.push(piece);
    piece.parts.push(lines);
    piece.bytes += lines.length;
    this.#pendingBytes += lines.length;
    this.#sending ??= this.#sendAll();
    if (this.#pendingBytes < MOST_PENDING_BYTES) return undefined;
    this.#wakeup.wake();
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.#wakeup.wake();
    await this.#sending;
  }

  async #sendAll(): Promise<void> {
    do {
      await (this.#isClosing ? null : this.#wakeup.waitAtMost(BATCH_MS));
      const batch = this.#pending.map(({ stream, parts }) => ({ stream, bytes: Buffer.concat(parts) }));
      this.#pending = [];
      this.#pendingBytes = 0;
      for (const resume of this.#waiters.splice(0)) resume();
      // It fails only once the job is no longer ours, and then nobody wants its lines.
      await this.#send(batch).catch(() => {});
    } while (this.#pending.length > 0);
    this.#sending = null;
  }

  async #send(batch: Omit<OutputPiece, 'seq'>[]): Promise<void> {
    const { database, job, signal } = this.#channel;
    const hasRoom = await this.#waitForRoom();
    if (!hasRoom && this.#hasGap) return;
    this.#hasGap = !hasRoom;
    const kept = hasRoom ? batch : [{ stream: 'stderr' as const, bytes: GAP_NOTE }];
    const pieces = kept.map((piece) => ({ ...piece, seq: ++this.#seq }));
    await database.persist(() => addOutput(database, job, this.#turn, pieces), signal);
    this.#unreadBytes += pieces.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (hasRoom) this.#readAt = performance.now();
    this.#onSent();
  }

  async #waitForRoom(): Promise<boolean> {
    const { database, job, signal } = this.#channel;
    while (this.#unreadBytes > MOST_UNREAD_BYTES) {
      const unread = await database.persist(() => unreadBytes(database, job), signal);
      if (unread < this.#unreadBytes) this.#readAt = performance.now();
      this.#unreadBytes = unread;
      if (unread <= MOST_UNREAD_BYTES) break;
      if (performance.now() - this.#readAt > READER_TIMEOUT_MS) return false;
      await sleep(BATCH_MS);
    }
    return true;
  }
}
