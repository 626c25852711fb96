import { setTimeout as sleep } from 'node:timers/promises';
import { ALERTS, log, logListeners } from '@countersign/runtime';
import { Gauge, Registry, collectDefaultMetrics } from 'prom-client';
import { PREFIX, counted, counter } from './instruments.js';

type Sample = { value: number; labels: Record<string, string> };

/** Gauges that are read together, at each scrape. */
export interface Gauges {
  source: string;
  help: Record<string, string>;
  read: () => Promise<Record<string, number | Sample[]>>;
}

/** `read` must cost the same however much history there is. */
export function gauges<Name extends string>(
  source: string,
  help: Record<Name, string>,
  read: () => Promise<Record<NoInfer<Name>, number | Sample[]>>,
): Gauges {
  return { source, help, read };
}

/** 0 if nothing is waiting. */
export function ageInSeconds(since: Date | null | undefined): number {
  return since ? Math.max(0, Date.now() - since.getTime()) / 1_000 : 0;
}

/** Well within the ten seconds that Prometheus gives a scrape. */
const READ_MS = 4_000;

let watchingProcess = false;

/** What one service answers a scrape with. */
export class Metrics {
  readonly contentType = counted.contentType;
  /** A read that hangs is shared by later scrapes, so that they take no more of the database's connections. */
  private readonly reading = new Map<Gauges, ReturnType<Gauges['read']>>();

  constructor(
    private readonly sources: Gauges[],
    private readonly readMs = READ_MS,
  ) {
    if (!watchingProcess) watchProcess();
  }

  /** A source that cannot be read is said to be down, and its gauges are left out: an old value would look like health. */
  async text(): Promise<string> {
    const registry = new Registry();
    const gauge = (name: string, help: string, samples: Sample[]) => {
      const labelNames = Object.keys(samples[0]?.labels ?? {});
      const metric = new Gauge({ name: PREFIX + name, help, labelNames, registers: [registry] });
      if (samples.length === 0) metric.remove();
      for (const { labels, value } of samples) metric.set(labels, value);
    };
    const up = await Promise.all(
      this.sources.map(async (from) => {
        const values = await this.read(from);
        for (const [name, value] of Object.entries(values ?? {}))
          gauge(name, from.help[name] ?? name, Array.isArray(value) ? value : [{ labels: {}, value }]);
        return { labels: { source: from.source }, value: values ? 1 : 0 };
      }),
    );
    gauge('source_up', 'Whether the gauges of this source could be read.', up);
    return Registry.merge([counted, registry]).metrics();
  }

  private async read(from: Gauges): Promise<Awaited<ReturnType<Gauges['read']>> | undefined> {
    const reading = this.reading.get(from) ?? from.read().finally(() => this.reading.delete(from));
    this.reading.set(from, reading);
    try {
      return await Promise.race([reading, sleep(this.readMs, undefined, { ref: false })]);
    } catch (err) {
      log.warn({ err, source: from.source }, 'gauges could not be read');
      return undefined;
    }
  }
}

function watchProcess(): void {
  watchingProcess = true;
  collectDefaultMetrics({ register: counted });
  const alerts = counter('alerts', 'Log lines that ask for an operator, by their field "alert".', ['kind']);
  // Prometheus sees no increase in a series that begins at 1.
  for (const kind of ALERTS) alerts.inc({ kind }, 0);
  logListeners.alert = (kind) => alerts.inc({ kind });
}
