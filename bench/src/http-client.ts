import type { IncomingHttpHeaders } from 'node:http';
import { Pool } from 'undici';

export interface HttpAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** The load shares its cores with what it measures, so it uses undici's lowest level, which makes no streams. */
export class HttpClient {
  private readonly pool: Pool;

  constructor(url: string) {
    this.pool = new Pool(url);
  }

  /** Posts `body` as JSON. With none, it is a GET. */
  send(path: string, headers: Record<string, string>, body?: object): Promise<HttpAnswer> {
    const request = body
      ? {
          method: 'POST',
          headers: { ...headers, 'content-type': 'application/json' },
          body: JSON.stringify(body),
        }
      : { method: 'GET', headers };
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let head = { status: 0, headers: {} };
      this.pool.dispatch(
        { path, ...request },
        {
          // By this member undici tells which of its two interfaces a handler has.
          onRequestStart: () => undefined,
          onResponseStart: (_controller, status, told) => (head = { status, headers: told }),
          onResponseData: (_controller, chunk) => chunks.push(chunk),
          onResponseEnd: () => resolve({ ...head, text: Buffer.concat(chunks).toString() }),
          onResponseError: (_controller, error) => reject(error),
        },
      );
    });
  }

  close(): void {
    void this.pool.destroy();
  }
}
