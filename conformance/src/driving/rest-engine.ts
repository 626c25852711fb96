import type { JsonObject } from '@countersign/bpmn';

export interface Actor {
  name: string;
  roles: string[];
}

export interface ModelFile {
  name: string;
  content: string | Buffer;
}

export const MODELLER: Actor = { name: 'modeller', roles: ['modellers'] };
export const OPERATOR: Actor = { name: 'operator', roles: ['operators'] };

/** An engine answered, but not with a success. */
export class Rejected extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
    route: string,
  ) {
    super(`${route.replace(/[0-9a-f-]{36}/g, '{id}')} answered ${status}: ${reason}`);
  }
}

/** A client of Flowable's REST API. All that it knows of the engine behind it is how to say who is calling. */
export class RestEngine {
  private readonly credentials = new Map<string, Promise<Record<string, string>>>();

  constructor(
    private readonly url: string,
    private readonly signIn: (actor: Actor) => Promise<Record<string, string>>,
  ) {}

  /** `route` is a method and a path, which is under `/process-api` unless it starts with a slash. */
  async call<T>(actor: Actor, route: string, body?: object): Promise<T> {
    const [method, path = ''] = route.split(' ');
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(new URL(path, `${this.url}/process-api/`), {
      method,
      headers: { ...(await this.headersOf(actor)), ...(isJson && { 'content-type': 'application/json' }) },
      body: isJson ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(60_000),
    });
    const text = await response.text();
    const answer = (text ? JSON.parse(text) : {}) as T & { exception?: string };
    if (!response.ok) throw new Rejected(response.status, answer.exception ?? text, route);
    return answer;
  }

  async list<T>(path: string, query = ''): Promise<T[]> {
    return (await this.call<{ data: T[] }>(OPERATOR, `GET ${path}?size=1000&${query}`)).data;
  }

  /** Runs `work` with these files deployed, then removes them with whatever is left of their instances. */
  async withDeployed<T>(deployments: ModelFile[][], work: () => Promise<T>): Promise<T> {
    const ids: string[] = [];
    try {
      for (const files of deployments) {
        const form = new FormData();
        for (const { name, content } of files) form.append('file', new Blob([Buffer.from(content)]), name);
        ids.unshift((await this.call<{ id: string }>(MODELLER, 'POST repository/deployments', form)).id);
      }
      return await work();
    } finally {
      await this.deleteInstances();
      for (const id of ids) await this.call(MODELLER, `DELETE repository/deployments/${id}?cascade=true`);
    }
  }

  /** Flowable leaves the key out of a definition's id when the id would be too long. */
  async keyOf(definitionId: string): Promise<string> {
    const [key = '', version] = definitionId.split(':');
    if (version) return key;
    return (await this.call<{ key: string }>(OPERATOR, `GET repository/process-definitions/${definitionId}`))
      .key;
  }

  async deleteInstances(): Promise<void> {
    for (;;) {
      const [oldest] = await this.list<{ id: string }>(
        'runtime/process-instances',
        'excludeSubprocesses=true',
      );
      if (!oldest) return;
      await this.call(OPERATOR, `DELETE runtime/process-instances/${oldest.id}`);
    }
  }

  private headersOf(actor: Actor): Promise<Record<string, string>> {
    const key = JSON.stringify(actor);
    const headers = this.credentials.get(key) ?? this.signIn(actor);
    this.credentials.set(key, headers);
    return headers;
  }
}

export function asVariables(values: JsonObject): object[] {
  return Object.entries(values).map(([name, value]) => ({
    name,
    value,
    ...(typeof value === 'object' && value !== null && { type: 'json' }),
  }));
}
