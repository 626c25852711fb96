import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '@countersign/runtime';
import type { ServiceProcess } from '../service-process.js';
import type { Operation } from './operation.js';

/** For `NODE_OPTIONS`, so that `routesOf` can learn a service's routes. */
export const ANNOUNCE_ROUTES = `--import=${pathToFileURL(join(packageRoot(), 'libs/harness/src/walk/announce-routes.js')).href}`;

/** What is in the service's router, by `METHOD /path`. A HEAD is left out where the router has derived it from a GET. */
export function routesOf({ log, url }: Pick<ServiceProcess, 'log' | 'url'>): Map<string, Operation> {
  const names = [...log.matchAll(/^route: (.+)$/gm)].map(([, name = '']) => name);
  const own = names.filter(
    (name) => !name.startsWith('HEAD') || !names.includes(name.replace('HEAD', 'GET')),
  );
  return new Map(own.map((name) => [name, route(url, name)]));
}

export function route(origin: string, name: string): Operation {
  const [method = '', pattern = ''] = name.split(' ');
  return async (token, { params = {}, query = '', headers, body } = {}) => {
    const isJson = body !== undefined && !(body instanceof FormData || body instanceof Blob);
    const response = await fetch(`${origin}${filled(pattern, params)}?${query}`, {
      method,
      headers: {
        ...headers,
        ...(token && { authorization: `Bearer ${token}` }),
        ...(isJson && { 'content-type': 'application/json' }),
        ...(body instanceof Blob && { 'content-type': 'application/octet-stream' }),
      },
      body: isJson ? JSON.stringify(body) : body,
    });
    const isEndless = response.headers.get('content-type') === 'text/event-stream';
    if (isEndless) await response.body?.cancel();
    return { status: response.status, text: isEndless ? '' : await response.text() };
  };
}

export function filled(pattern: string, params: Record<string, string>): string {
  return pattern
    .replace(/^\/?\*$/, '/')
    .replace(/(?<=([\w-]*)\/?):(\w+)/g, (_, before: string, name: string) =>
      encodeURIComponent(params[name] ?? params[before] ?? '1'),
    );
}
