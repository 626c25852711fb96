import { ApiError, Http } from '@countersign/client';
import { useSignedIn } from '../session/signed-in.js';

export type Query = Record<string, string | number | boolean | undefined>;
export type Api = ReturnType<typeof useApi>;

/** The task service's API, as the person who is signed in. docs/process-api.md describes it. */
export function useProcessApi(): Api {
  return useApi(`${location.origin}/process-api`, 'task service');
}

/** The payment service's routes under /v1. docs/api.md describes them. */
export function usePaymentsApi(): Api {
  return useApi(`${useSignedIn().config.paymentsUrl.replace(/\/$/, '')}/v1`, 'payment service');
}

function useApi(baseUrl: string, service: string) {
  const { session } = useSignedIn();

  async function send(...[method, path, call]: Parameters<Http['send']>): Promise<Response> {
    try {
      return await session.withToken((token) => new Http(baseUrl, token).send(method, `/${path}`, call));
    } catch (cause) {
      throw cause instanceof TypeError ? new Error(`The ${service} does not answer.`, { cause }) : cause;
    }
  }

  return {
    send,
    get: async <Answer>(path: string, query: Query = {}) =>
      (await send('GET', path, { query })).json() as Promise<Answer>,
    text: async (path: string) => (await send('GET', path, {})).text(),
    post: (path: string, body: object) => send('POST', path, { body }),
    download: async (path: string, fileName: string, query: Query = {}) =>
      saveFile(fileName, await (await send('GET', path, { query })).blob()),
  };
}

/** Whatever the content claims to be, the browser is given a type that it can only save. */
export function saveFile(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

/** An answer, so asking again is pointless. */
export function isRefusal(error: Error | null): boolean {
  return error instanceof ApiError && error.status < 500 && error.status !== 429;
}
