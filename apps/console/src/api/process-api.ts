import { ApiError } from '@countersign/client';
import { useSignedIn } from '../session/signed-in.js';

type Query = Record<string, string | number | boolean>;

interface ErrorBody {
  exception?: string;
  code?: string;
  problems?: { field: string; message: string }[];
}

/** The task service's API, as the person who is signed in. docs/process-api.md describes it. */
export function useProcessApi() {
  const { session } = useSignedIn();

  function send(path: string, init?: { method: string; body: string }): Promise<Response> {
    return session.withToken(async (token) => {
      const headers = {
        authorization: `Bearer ${token}`,
        ...(init && { 'content-type': 'application/json' }),
      };
      const response = await fetch(`/process-api/${path}`, { ...init, headers }).catch((cause: unknown) => {
        throw new Error('The task service does not answer.', { cause });
      });
      if (response.ok) return response;
      throw new ProcessApiError(response.status, (await response.json().catch(() => ({}))) as ErrorBody);
    });
  }

  return {
    async get<Answer>(path: string, query: Query = {}): Promise<Answer> {
      const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
      return (await send(`${path}?${search}`)).json() as Promise<Answer>;
    },
    async text(path: string): Promise<string> {
      return (await send(path)).text();
    },
    async post(path: string, body: object): Promise<void> {
      await send(path, { method: 'POST', body: JSON.stringify(body) });
    },
  };
}

/** Builds a path in which each value is one segment, whatever it contains. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export class ProcessApiError extends ApiError {
  constructor(
    status: number,
    readonly body: ErrorBody,
  ) {
    super(status, body.exception ?? `The task service answered ${status}.`, body.problems ?? []);
  }
}

/** An answer, so asking again is pointless. */
export function isRefusal(error: Error | null): boolean {
  return error instanceof ApiError && error.status < 500 && error.status !== 429;
}
