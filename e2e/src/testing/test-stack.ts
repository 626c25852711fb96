import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CountersignClient } from '@countersign/client';
import { runCli, spawnCli, type CliProcess, type CliResult } from '@countersign/harness';
import {
  findStack,
  freePortBase,
  type SeamTransport,
  type StackAccess,
  type Urls,
} from '@countersign/local-stack';
import { recordHistories } from '../replay/histories.js';

/** For the hook that starts a stack: the first start may have to install programs. */
export const STACK_START_MS = 300_000;

export interface TestStackOptions {
  seam?: SeamTransport;
  /** Variables for `up`, which passes them on to the services. */
  env?: NodeJS.ProcessEnv;
}

/** A whole stack with the demo data, run by the built `countersign up` on free ports and a temporary folder. */
export class TestStack {
  private running: { up: CliProcess; access?: StackAccess } | undefined;

  private constructor(
    readonly folder: string,
    readonly portBase: number,
  ) {}

  static async start(options: TestStackOptions = {}): Promise<TestStack> {
    const stack = new TestStack(await mkdtemp(join(tmpdir(), 'countersign e2e-')), await freePortBase());
    try {
      await stack.up(options);
    } catch (error) {
      await stack.remove();
      throw error;
    }
    return stack;
  }

  get access(): StackAccess {
    if (!this.running?.access) throw new Error('The stack is not up.');
    return this.running.access;
  }

  get urls(): Urls {
    return this.access.urls;
  }

  /** What the current `up` has printed. */
  get output(): CliProcess['output'] | undefined {
    return this.running?.up.output;
  }

  token(user: string): Promise<string> {
    return this.access.token(user);
  }

  client(user: string): CountersignClient {
    return this.access.client(user);
  }

  /** Runs a command against this stack. */
  cli(...args: string[]): Promise<CliResult> {
    return runCli([...args, '--data', this.folder]);
  }

  /** Starts the stack, or starts it again after `down`, and waits until it is ready. */
  async up({ seam = 'grpc', env }: TestStackOptions = {}): Promise<void> {
    const up = spawnCli(
      ['up', '--data', this.folder, '--port-base', String(this.portBase), '--seam', seam],
      env,
    );
    this.running = { up };
    while (!up.output.stdout.includes('Countersign is up')) {
      const result = await Promise.race([up.ended, sleep(50)]);
      if (result) throw new Error(`countersign up ended before it was ready:\n${result.stderr}`);
    }
    this.running.access = await findStack(this.folder);
  }

  /** Signals `up` and waits for it to end. The data stays. */
  async down(signal: NodeJS.Signals = 'SIGTERM'): Promise<CliResult | undefined> {
    const up = this.running?.up;
    this.running = undefined;
    up?.child.kill(signal);
    return up?.ended;
  }

  async remove(): Promise<void> {
    if (await findStack(this.folder)) await recordHistories(this.urls.temporal);
    await this.down();
    await rm(this.folder, { recursive: true, force: true });
  }
}
