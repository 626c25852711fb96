import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, packageVersion } from '@countersign/runtime';
import { z } from 'zod';
import { problem } from '../problem.filter.js';
import { PATH_PARAMETER, requestOf } from './request.js';
import type { RequestSchemas, Route } from './routes.js';

export interface ApiDescription {
  service: 'payments' | 'tasks';
  title: string;
  /**
   * For routes whose input is checked by their use case: the schemas that it uses, by `METHOD /path`. Keys that fill in
   * `:kind` make a route of each kind.
   */
  requests?: () => Record<string, RequestSchemas>;
  /** The paths whose errors are no problem documents. */
  otherErrors?: { paths: RegExp; schema: z.ZodType };
}

/** What the build has read from the handlers' return types and comments. */
interface Answers {
  handlers: Record<string, { description?: string; content?: object } | undefined>;
  schemas: Record<string, object>;
}

export function openApiDocument(api: ApiDescription, routes: Route[]): object {
  const built = join(packageRoot(), 'dist', 'answers', `${api.service}.json`);
  const { handlers, schemas } = JSON.parse(readFileSync(built, 'utf8')) as Answers;
  const requests = api.requests?.() ?? {};
  const paths: Record<string, Record<string, object>> = {};
  const timesNamed = new Map<string, number>();
  for (const route of routes.flatMap((found) => withRequests(found, requests))) {
    const tag = route.controller.replace(/Controller$/, '');
    const name = `${tag}_${route.handler}`;
    const times = (timesNamed.get(name) ?? 0) + 1;
    timesNamed.set(name, times);
    const answer = handlers[`${route.controller}.${route.handler}`];
    const error = api.otherErrors?.paths.test(route.path) ? 'Error' : 'Problem';
    (paths[route.path.replace(PATH_PARAMETER, '{$1}')] ??= {})[route.method.toLowerCase()] = {
      operationId: times === 1 ? name : `${name}_${times}`,
      tags: [tag],
      description: [answer?.description, whoMay(route)].filter(Boolean).join('\n\n'),
      security: securityOf(route),
      ...requestOf(route),
      responses: {
        ...(answer && { [route.status]: { description: 'Success', content: answer.content } }),
        default: { $ref: `#/components/responses/${error}` },
      },
    };
  }
  const failure = (type: string, schema: object) => ({
    description: 'A refusal or a failure',
    content: { [type]: { schema } },
  });
  return {
    openapi: '3.1.0',
    info: { title: api.title, version: packageVersion() },
    paths,
    components: {
      schemas,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      responses: {
        Problem: failure('application/problem+json', z.toJSONSchema(problem)),
        ...(api.otherErrors && {
          Error: failure('application/json', z.toJSONSchema(api.otherErrors.schema)),
        }),
      },
    },
  };
}

function withRequests(route: Route, requests: Record<string, RequestSchemas>): Route[] {
  const pattern = new RegExp(`^${route.method} (${route.path.replace(':kind', '(?::kind|[\\w-]+)')})$`);
  const described = Object.entries(requests).flatMap(([key, schemas]) => {
    const path = pattern.exec(key)?.[1];
    return path === undefined ? [] : { ...route, ...schemas, path };
  });
  return described.length > 0 ? described : [route];
}

function whoMay({ access }: Route): string {
  if (access === 'public') return 'Needs no token.';
  if (access === 'signed-in')
    return 'Takes any valid token. What it is about decides who sees it and who may act.';
  return `Needs one of these roles: ${access.join(', ')}.`;
}

/** Any one entry will do. */
function securityOf({ access }: Route): object[] {
  if (access === 'public') return [];
  return access === 'signed-in' ? [{ bearer: [] }] : access.map((role) => ({ bearer: [role] }));
}
