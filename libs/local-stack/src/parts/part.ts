import type { Launch } from '../processes/supervised-process.js';
import type { Progress } from '../progress.js';
import type { Listener, Ports, Urls } from '../stack/addresses.js';
import type { Secrets } from '../stack/secrets.js';

export type PartName = 'postgres' | 'temporal' | 'kafka' | 'signIn' | 'tasks' | 'payments';

export type SeamTransport = 'grpc' | 'kafka';

/** One process of a stack. */
export interface Part {
  title: string;
  logName: string;
  listeners: Listener[];
  /** The parts that must be ready first, where the stack has them. */
  after?: PartName[];
  /** Finds or installs the program and sets up its files. Safe to repeat, also after an interruption. */
  prepare(site: Site): Launch | Promise<Launch>;
}

/** What a part is told about the stack that it belongs to. */
export interface Site extends Progress {
  folder: string;
  portBase: number;
  ports: Ports;
  urls: Urls;
  secrets: Secrets;
  seam: SeamTransport;
  /** Further variables for the services. */
  env: NodeJS.ProcessEnv;
  kafkaReachedAt?: string | undefined;
}

const PROBE_TIMEOUT_MS = 5000;

/** Returns the body of a successful answer, and throws on any other. */
export async function probeHttp(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  const body = await response.text();
  if (response.ok) return body;
  throw new Error(`${new URL(url).pathname} answered ${response.status} ${body.slice(0, 200)}`);
}
