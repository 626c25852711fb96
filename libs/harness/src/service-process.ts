import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';

/** One built service, which a test may kill and start again. */
export class ServiceProcess {
  /** All that it has logged, over all its lives. */
  log = '';
  private child: ChildProcess | undefined;

  constructor(
    private readonly bundle: 'payments' | 'tasks' | 'domains',
    readonly env: Record<string, string>,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.env.COUNTERSIGN_HTTP_PORT ?? ''}`;
  }

  get grpcAddress(): string {
    return `127.0.0.1:${this.env.COUNTERSIGN_GRPC_PORT ?? ''}`;
  }

  /** A killed Kafka consumer keeps its partitions for a while, so its successor is live well before it is ready. */
  async start(until: 'live' | 'ready' = 'ready'): Promise<this> {
    const child = spawn(process.execPath, [join(packageRoot(), 'dist', `${this.bundle}.js`)], {
      env: this.env,
    });
    this.child = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (this.log += text));
    }
    await eventually(async () => {
      if (child.exitCode === null && (await this.health(until)).status !== 'up') throw new Error(this.log);
    }, 90_000);
    if (child.exitCode !== null) throw new Error(`The ${this.bundle} service exited:\n${this.log}`);
    return this;
  }

  async health(
    probe: 'live' | 'ready' = 'ready',
  ): Promise<{ status: string; checks?: Record<string, string> }> {
    return (await (await fetch(`${this.url}/health/${probe}`)).json()) as { status: string };
  }

  /** Resolves to its exit code. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    const { child } = this;
    if (child?.exitCode === null && child.signalCode === null) {
      child.kill(signal);
      await once(child, 'exit');
    }
    return child?.exitCode ?? null;
  }
}
