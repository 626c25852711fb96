import { setTimeout } from 'node:timers/promises';
import { ANNOUNCE_ROUTES, spawnCli, type CliProcess } from '@countersign/harness';
import { findStack, type StackAccess } from '@countersign/local-stack';

/** `countersign up` on one folder and one set of ports. Its services log their routes. */
export class Up {
  private running: CliProcess | undefined;

  constructor(
    readonly folder: string,
    readonly portBase: number,
  ) {}

  async start(): Promise<StackAccess> {
    const args = ['up', '--data', this.folder, '--port-base', String(this.portBase)];
    this.running = spawnCli(args, { NODE_OPTIONS: ANNOUNCE_ROUTES });
    await untilPrinted(this.running, 'Countersign is up');
    return (await findStack(this.folder)) as StackAccess;
  }

  async timeStart(): Promise<number> {
    const start = performance.now();
    await this.start();
    return performance.now() - start;
  }

  async stop(): Promise<void> {
    this.running?.child.kill();
    await this.running?.ended;
  }
}

export async function untilPrinted({ output, ended }: CliProcess, text: string): Promise<void> {
  while (!output.stdout.includes(text)) {
    const result = await Promise.race([ended, setTimeout(5)]);
    if (result) throw new Error(`The command ended before it printed "${text}":\n${result.stderr}`);
  }
}
