import type { Socket } from 'node:net';
import pg from 'pg';
import { sqlState } from './sql-state.js';

const CONNECT_TIMEOUT_MS = 10_000;
const SILENCE_MS = 5_000;

/** A backend that waits for its client has either not heard the statement, or sent an answer that never came. */
const IS_WORKING = `SELECT FROM pg_stat_activity WHERE pid = $1 AND wait_event_type IS DISTINCT FROM 'Client'`;

/** So that the server, too, lets go of a client that has vanished, and of its locks. */
export const SERVER_KEEPALIVE =
  '-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=4 -c tcp_user_timeout=60000';

export interface WatchedConfig extends pg.ClientConfig {
  /** How long a statement may go unanswered before the server is asked about it. */
  silenceMs?: number | undefined;
}

/** What every connection is given. A pool takes `Client` for the class of its connections. */
export function connectionOptions(): WatchedConfig & { Client: typeof WatchedClient } {
  return {
    Client: WatchedClient,
    pipeline: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/**
 * A connection that gives up on a peer that has vanished without a reset. TCP keepalive covers only one that has
 * nothing in flight and no proxy in front, and a time limit would cut long statements. So while a statement goes
 * unanswered, another connection asks the server whether it is still at work on it.
 */
export class WatchedClient extends pg.Client {
  declare private readonly readyForQuery: boolean;
  private backend: number | null = null;
  /** How much had been read when the server was last found not to be working. */
  private doubtedAt: number | undefined;

  constructor(private readonly config: WatchedConfig) {
    super(config);
    // A connection that dies in use fails its statements; without a listener it would also end the process.
    this.on('error', () => undefined);
    this.once('connect', () => this.watch(this.connection.stream as Socket));
  }

  private watch(socket: Socket): void {
    const { silenceMs = SILENCE_MS } = this.config;
    // Behind a pooler, the id that came with the greeting is not the backend's.
    this.query<{ pid: number }>('SELECT pg_backend_pid() AS pid').then(
      ({ rows }) => (this.backend = rows[0]?.pid ?? null),
      () => undefined,
    );
    socket.setTimeout(silenceMs).on('timeout', () => {
      if (socket.writableEnded) socket.destroy();
      else if (!this.readyForQuery) void this.inquire(socket).then(() => socket.setTimeout(silenceMs));
    });
  }

  private async inquire(socket: Socket): Promise<void> {
    const { bytesRead } = socket;
    const working = await this.isServerWorking();
    if (working || socket.bytesRead > bytesRead) this.doubtedAt = undefined;
    // Only the second time: the answer may have been on its way.
    else if (this.doubtedAt !== bytesRead) this.doubtedAt = bytesRead;
    else {
      const error = new Error('The database connection has gone silent, with a statement unanswered.');
      socket.destroy(Object.assign(error, { code: 'ETIMEDOUT' }));
    }
  }

  private async isServerWorking(): Promise<boolean> {
    const asker = new pg.Client(this.config).on('error', () => undefined);
    const question = { text: IS_WORKING, values: [this.backend], query_timeout: CONNECT_TIMEOUT_MS };
    try {
      await asker.connect();
      return (await asker.query(question)).rows.length > 0;
    } catch (error) {
      // A server that refuses, as for a lack of connections, is there all the same.
      return sqlState(error) !== undefined;
    } finally {
      void asker.end();
      asker.connection.stream.destroy();
    }
  }
}
