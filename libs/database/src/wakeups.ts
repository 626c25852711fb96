import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { BackgroundLoop } from '@countersign/runtime';
import { WatchedClient, connectionOptions } from './watched-client.js';

const MAX_UNSENT = 1_000;
const CONNECTION_CHECK_MS = 30_000;

/**
 * Tells readers, in this process and in others on the same schema, that there is something new. Only a hint:
 * one may be lost, so readers keep a slow poll. NOTIFY runs on a connection of its own, because commits that
 * notify queue on one lock.
 */
export class Wakeups {
  private readonly node = randomUUID();
  private readonly listeners = new EventEmitter().setMaxListeners(0);
  private readonly unsent = new Set<string>();
  private readonly loop: BackgroundLoop;
  private client: WatchedClient | undefined;

  constructor(
    private readonly url: string,
    private readonly channel: string,
  ) {
    this.loop = new BackgroundLoop({
      name: `wake-ups on ${channel}`,
      pollMs: CONNECTION_CHECK_MS,
      work: () => this.flush(),
    });
  }

  /** Returns the function that stops listening. */
  listen(topic: string, listener: () => void): () => void {
    this.loop.start();
    this.listeners.on(topic, listener);
    return () => this.listeners.off(topic, listener);
  }

  /** Call it after the commit. */
  ring(topic: string): void {
    this.ringHere(topic);
    if (this.unsent.size < MAX_UNSENT) this.unsent.add(topic);
    this.loop.start().wake();
  }

  /** Wakes this process's listeners only, and says whether there were any. */
  ringHere(topic: string): boolean {
    return this.listeners.emit(topic);
  }

  async close(): Promise<void> {
    await this.loop.stop();
    await this.client?.end();
  }

  private async flush(): Promise<undefined> {
    const client = (this.client ??= await this.connect());
    const payloads = [...this.unsent].map((topic) => this.node + topic);
    this.unsent.clear();
    await client.query('SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload', [
      this.channel,
      payloads,
    ]);
  }

  private async connect(): Promise<WatchedClient> {
    const client = new WatchedClient({ ...connectionOptions(), connectionString: this.url });
    client.on('error', () => {
      if (this.client === client) this.client = undefined;
      void client.end();
      this.loop.wake();
    });
    client.on('notification', ({ payload = '' }) => {
      if (!payload.startsWith(this.node)) this.ringHere(payload.slice(this.node.length));
    });
    await client.connect();
    await client.query(`LISTEN ${client.escapeIdentifier(this.channel)}`);
    // Anything may have happened while nobody was listening.
    for (const topic of this.listeners.eventNames()) this.listeners.emit(topic);
    return client;
  }
}
