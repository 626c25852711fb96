import { sketch } from '@countersign/bpmn';
import { HttpClient } from '../http-client.js';

export type SignIn = (user: string) => Promise<Record<string, string>>;

/** The one client of both engines. */
export class ProcessApi {
  private readonly http: HttpClient;

  constructor(
    private readonly url: string,
    private readonly signIn: SignIn,
  ) {
    this.http = new HttpClient(url);
  }

  async call<Answer>(user: string, path: string, body?: object): Promise<Answer> {
    const { status, text } = await this.http.send(`/process-api/${path}`, await this.signIn(user), body);
    if (status >= 300) throw new Error(`${path} answered ${status}: ${text}`);
    return (text ? JSON.parse(text) : undefined) as Answer;
  }

  async deploy(key: string, ...parts: string[]): Promise<void> {
    const xml = sketch
      .diagram(key, ...parts)
      .replace('<definitions', '<definitions targetNamespace="urn:bench"');
    const body = new FormData();
    body.set('file', new Blob([xml]), `${key}.bpmn20.xml`);
    const response = await fetch(`${this.url}/process-api/repository/deployments`, {
      method: 'POST',
      headers: await this.signIn('modeller'),
      body,
    });
    if (!response.ok) throw new Error(`${key} was refused: ${await response.text()}`);
  }

  /** Returns the instance's id. */
  async start(processDefinitionKey: string, values: Record<string, unknown> = {}): Promise<string> {
    const body = { processDefinitionKey, variables: variablesOf(values) };
    return (await this.call<{ id: string }>('modeller', 'runtime/process-instances', body)).id;
  }

  close(): void {
    this.http.close();
  }
}

export function variablesOf(values: Record<string, unknown>): object[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
