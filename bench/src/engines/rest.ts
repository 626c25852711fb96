import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { sketch } from '@countersign/bpmn';

export type SignIn = (user: string) => Promise<Record<string, string>>;

/** The one client of both engines. It is on `node:http`, since the load shares its cores with what it measures. */
export class ProcessApi {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly port: string;

  constructor(
    private readonly url: string,
    private readonly signIn: SignIn,
  ) {
    this.port = new URL(url).port;
  }

  async call<Answer>(user: string, path: string, body?: object): Promise<Answer> {
    const call = request({
      host: '127.0.0.1',
      port: this.port,
      path: `/process-api/${path}`,
      method: body ? 'POST' : 'GET',
      agent: this.agent,
      headers: { ...(await this.signIn(user)), ...(body && { 'content-type': 'application/json' }) },
    });
    const [response] = (await once(call.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
    const answer = await text(response);
    if ((response.statusCode ?? 500) >= 300)
      throw new Error(`${path} answered ${response.statusCode}: ${answer}`);
    return (answer ? JSON.parse(answer) : undefined) as Answer;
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
    this.agent.destroy();
  }
}

export function variablesOf(values: Record<string, unknown>): object[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}
