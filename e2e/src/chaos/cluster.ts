import { join } from 'node:path';
import { CountersignClient } from '@countersign/client';
import { CATALOGUE } from '@countersign/domain-catalogue';
import {
  SupervisedProcess,
  freePortBase,
  portsFrom,
  probeHttp,
  startStack,
  type SeamTransport,
  type Stack,
} from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { createTestDatabase } from '@countersign/testing';
import { prefixed } from '../rig/rig.js';
import { Link } from './link.js';

type Bundle = 'payments' | 'tasks' | 'domains';
type Settings = Record<string, string>;

export const NODES = [0, 1] as const;

/**
 * Two payment processes, two task processes and a process for each domain, each restarted when it dies. Each owner
 * has a database of its own, and every connection but those to the sign-in provider goes through a `Link`.
 */
export class Cluster {
  /** Each finds the process's present id, if it is running. */
  readonly processes = new Map<string, () => Promise<number | undefined>>();
  readonly links = new Map<string, Link>();
  private readonly services: SupervisedProcess[] = [];
  private readonly urls = NODES.map(() => ({ payments: '', tasks: '' }));
  private readonly tokens = new Map<string, Promise<string>>();

  private constructor(
    readonly stack: Stack,
    private readonly stopping: AsyncDisposableStack,
  ) {}

  /** Whatever it starts is added to `stopping`. */
  static async start(seam: SeamTransport, folder: string, stopping: AsyncDisposableStack): Promise<Cluster> {
    const portBase = await freePortBase();
    const kafka = stopping.adopt(await Link.to(portsFrom(portBase).kafka), (link) => link.close());
    const servers = ['postgres', 'temporal', ...(seam === 'kafka' ? (['kafka'] as const) : [])] as const;
    const stack = await startStack({
      folder,
      portBase,
      seam,
      parts: [...servers, 'signIn'],
      kafkaReachedAt: kafka.address,
    });
    stopping.defer(() => stack.stop());

    const cluster = new Cluster(stack, stopping);
    for (const name of servers) cluster.processes.set(name, async () => (await stack.health()).pids[name]);
    if (seam === 'kafka') cluster.links.set('all to kafka', kafka);
    await cluster.startServices(seam === 'kafka' ? { KAFKA_BROKERS: kafka.address } : {});
    return cluster;
  }

  client(user: string, node: number): CountersignClient {
    const token = this.tokens.get(user) ?? this.stack.token(user);
    this.tokens.set(user, token);
    return new CountersignClient({
      urls: this.urls[node % NODES.length] ?? this.stack.urls,
      token: () => token,
    });
  }

  /** What is not ready yet. */
  async problems(): Promise<string[]> {
    const ofServices = await Promise.all(this.services.map((service) => service.problem()));
    return [
      ...Object.values((await this.stack.health()).waitingFor),
      ...ofServices.flatMap((one) => one ?? []),
    ];
  }

  private async startServices(shared: Settings): Promise<void> {
    const base = await freePortBase();
    /** Each process has an HTTP port, and a gRPC port after it. */
    const portOf = {
      payments: (n: number) => base + 2 * n,
      tasks: (n: number) => base + 4 + 2 * n,
      domains: (n: number) => base + 8 + 2 * n,
    };
    const database = async () => (await createTestDatabase(this.stack.urls.postgres)).url;

    const domainAddresses: Settings = {};
    for (const [index, { setting, schema }] of Object.values(CATALOGUE).entries()) {
      const [name, port] = [schema.schema.replace('_', '-'), portOf.domains(index)];
      domainAddresses[`${setting}_ADDRESS`] = await this.link(`payments to ${name}`, port + 1);
      await this.add(name, 'domains', port, await database(), { DOMAINS: name });
    }
    for (const [bundle, peer] of [
      ['payments', 'tasks'],
      ['tasks', 'payments'],
    ] as const) {
      const url = await database();
      const peers = NODES.map((node) => portOf[peer](node) + 1);
      const seam = { ...shared, SEAM_PEER: await this.link(`${bundle} to ${peer}`, ...peers) };
      for (const node of NODES) {
        const [name, port] = [`${bundle}-${node + 1}`, portOf[bundle](node)];
        const own = bundle === 'payments' && {
          ...domainAddresses,
          TEMPORAL_ADDRESS: await this.link(`${name} to temporal`, portOfAddress(this.stack.urls.temporal)),
        };
        await this.add(name, bundle, port, url, { ...seam, ...own });
        Object.assign(this.urls[node] ?? {}, {
          [bundle]: `http://${await this.link(`clients to ${name}`, port)}`,
        });
      }
    }
    for (const service of this.services) this.stopping.defer(() => service.stop());
    await Promise.all(this.services.map((service) => service.start()));
  }

  private async add(
    name: string,
    bundle: Bundle,
    port: number,
    databaseUrl: string,
    settings: Settings,
  ): Promise<void> {
    const url = new URL(databaseUrl);
    url.host = await this.link(`${name} to postgres`, Number(url.port));
    const own = { HTTP_PORT: String(port), GRPC_PORT: String(port + 1), DATABASE_URL: url.href, ...settings };
    const env = { ...this.stack.environment(bundle === 'tasks' ? 'tasks' : 'payments'), ...prefixed(own) };
    const launch = {
      command: process.execPath,
      args: [join(packageRoot(), 'dist', `${bundle}.js`)],
      options: { env },
      stopSignal: 'SIGKILL' as const,
      probe: () => probeHttp(`http://127.0.0.1:${port}/health/ready`),
    };
    const service = new SupervisedProcess(name, launch, join(this.stack.folder, 'logs', `${name}.log`));
    this.services.push(service);
    this.processes.set(name, () => Promise.resolve(service.pid));
  }

  private async link(name: string, ...ports: number[]): Promise<string> {
    const link = this.stopping.adopt(await Link.to(...ports), (opened) => opened.close());
    this.links.set(name, link);
    return link.address;
  }
}

const portOfAddress = (address: string) => Number(address.slice(address.lastIndexOf(':') + 1));
