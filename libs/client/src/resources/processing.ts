import type { Http } from '../http.js';

export interface ProcessingState {
  paused: boolean;
  /** Of the last pause or resumption. */
  by?: string;
  at?: string;
  reason?: string;
}

/** The operator's switch. While paused, payments are accepted and wait. */
export class ProcessingClient {
  constructor(private readonly http: Http) {}

  state(): Promise<ProcessingState> {
    return this.http.json('GET', '/v1/processing');
  }

  /** Answers once no node will begin another saga. */
  pause(reason: string): Promise<ProcessingState> {
    return this.http.json('POST', '/v1/processing/pause', { body: { reason } });
  }

  resume(): Promise<ProcessingState> {
    return this.http.json('POST', '/v1/processing/resume');
  }
}
