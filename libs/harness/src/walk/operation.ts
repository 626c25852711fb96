export interface Request {
  /** Values for a route's parameters, by their own name or by that of the segment before them. */
  params?: Record<string, string>;
  query?: string;
  headers?: Record<string, string> | undefined;
  body?: unknown;
}

export interface Answer {
  /** HTTP's, also for an RPC. */
  status: number;
  /** Empty for a stream of events. */
  text: string;
}

/** A route or an RPC of a running service. */
export type Operation = (token: string | undefined, request?: Request) => Promise<Answer>;
