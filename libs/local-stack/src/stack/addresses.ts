import { LOOPBACK, PORTS_PER_STACK } from '../processes/ports.js';

export const DEFAULT_PORT_BASE = 7400;

/** Each listener's distance from the port base, and what a message calls it. */
export const LISTENERS = {
  tasks: [0, 'the console and the task API'],
  payments: [1, 'the payment API'],
  paymentsGrpc: [2, "the payment service's gRPC"],
  tasksGrpc: [3, "the task service's gRPC"],
  signIn: [4, 'the sign-in provider'],
  temporalWeb: [5, 'Temporal Web'],
  temporal: [6, 'Temporal'],
  postgres: [7, 'PostgreSQL'],
  kafka: [8, 'Kafka'],
  kafkaSasl: [9, "Kafka's SASL listener"],
  kafkaController: [10, "Kafka's controller"],
  temporalHttp: [11, "Temporal's HTTP API"],
  temporalMetrics: [12, "Temporal's metrics"],
  supervisor: [13, "the stack's health check"],
} as const;

export type Listener = keyof typeof LISTENERS;
export type Ports = Record<Listener, number>;

export function portsFrom(base: number): Ports {
  const highest = 65_536 - PORTS_PER_STACK;
  if (!Number.isInteger(base) || base < 1024 || base > highest) {
    throw new Error(`The port base must be a whole number from 1024 to ${highest}.`);
  }
  return Object.fromEntries(
    Object.entries(LISTENERS).map(([name, [offset]]) => [name, base + offset]),
  ) as Ports;
}

export const hostAndPort = (port: number) => `${LOOPBACK}:${port}`;

export const httpUrl = (port: number) => `http://${hostAndPort(port)}`;

/** Where a stack's parts listen. gRPC and Kafka addresses are `host:port`; PostgreSQL's holds its password. */
export function urlsOf(ports: Ports, postgresPassword: string) {
  return {
    console: httpUrl(ports.tasks),
    payments: httpUrl(ports.payments),
    paymentsGrpc: hostAndPort(ports.paymentsGrpc),
    tasks: httpUrl(ports.tasks),
    tasksGrpc: hostAndPort(ports.tasksGrpc),
    signIn: httpUrl(ports.signIn),
    temporal: hostAndPort(ports.temporal),
    temporalWeb: httpUrl(ports.temporalWeb),
    postgres: `postgres://countersign:${postgresPassword}@${hostAndPort(ports.postgres)}/countersign`,
    kafka: hostAndPort(ports.kafka),
    kafkaSasl: hostAndPort(ports.kafkaSasl),
  };
}

export type Urls = ReturnType<typeof urlsOf>;
