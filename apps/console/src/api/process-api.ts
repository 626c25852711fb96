import { ApiError, Http } from '@countersign/client';
import { useSignedIn } from '../session/signed-in.js';

/** The task service's API, as the person who is signed in. docs/process-api.md describes it. */
export function useProcessApi() {
  const { session } = useSignedIn();

  async function send(...[method, path, call]: Parameters<Http['send']>): Promise<Response> {
    try {
      return await session.withToken((token) =>
        new Http(`${location.origin}/process-api`, token).send(method, `/${path}`, call),
      );
    } catch (cause) {
      throw cause instanceof TypeError ? new Error('The task service does not answer.', { cause }) : cause;
    }
  }

  return {
    get: async <Answer>(path: string, query: Record<string, string | number | boolean> = {}) =>
      (await send('GET', path, { query })).json() as Promise<Answer>,
    text: async (path: string) => (await send('GET', path, {})).text(),
    post: (path: string, body: object) => send('POST', path, { body }),
  };
}

/** An answer, so asking again is pointless. */
export function isRefusal(error: Error | null): boolean {
  return error instanceof ApiError && error.status < 500 && error.status !== 429;
}
