import 'reflect-metadata';
import type { TokenVerifier } from '@countersign/auth';
import { log, refusalOfIssues } from '@countersign/runtime';
import { Metrics, type Gauges } from '@countersign/telemetry';
import {
  Module,
  StandardSchemaValidationPipe,
  type DynamicModule,
  type ExceptionFilter,
  type LoggerService,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host.js';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { AccessGuard, authenticateBeforeBodies } from './access.js';
import { acceptBodies } from './bodies.js';
import { drainOnClose } from './drain.js';
import { HealthController, READINESS, type ReadinessChecks } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { observeRequests } from './observe-requests.js';
import type { ApiDescription } from './openapi/document.js';
import { OpenApiModule } from './openapi/openapi.module.js';
import { ProblemFilter } from './problem.filter.js';
import { shedLoad } from './shed-load.js';

export interface HttpAppOptions {
  modules: (Type | DynamicModule)[];
  verifier: TokenVerifier;
  readiness: ReadinessChecks;
  /** What `/metrics` reads at each scrape, beside what the process has counted. */
  gauges?: Gauges[];
  /** With it, `/openapi.json` is served. */
  description?: ApiDescription;
  bodyLimitBytes?: number;
  /** How long a request's body may take to arrive. */
  requestTimeoutMs?: number;
  /** Shapes every error; problem documents by default. */
  filter?: ExceptionFilter;
}

@Module({ controllers: [HealthController, MetricsController] })
class RootModule {}

const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(String(message)),
  warn: (message: unknown) => log.warn(String(message)),
  error: (message: unknown) => log.error(String(message)),
};

/** A Nest application on Fastify with health checks and metrics, closed by default. The caller makes it listen. */
export async function createHttpApp(options: HttpAppOptions): Promise<NestFastifyApplication> {
  const filter = options.filter ?? new ProblemFilter();
  const adapter = new FastifyAdapter({
    bodyLimit: options.bodyLimitBytes ?? 1024 * 1024,
    requestTimeout: options.requestTimeoutMs ?? 120_000,
    routerOptions: { maxParamLength: 1024 },
    // Such as a malformed URL, which reaches no route.
    frameworkErrors: (error: Error, request: unknown, reply: unknown) =>
      void filter.catch(error, new ExecutionContextHost([request, reply])),
  });
  observeRequests(adapter.getInstance());
  authenticateBeforeBodies(adapter.getInstance(), options.verifier);
  acceptBodies(adapter.getInstance());
  shedLoad(adapter.getInstance());
  drainOnClose(adapter.getInstance());
  const app = await NestFactory.create<NestFastifyApplication>(
    {
      module: RootModule,
      imports: [...options.modules, ...(options.description ? [OpenApiModule.of(options.description)] : [])],
      providers: [
        { provide: READINESS, useValue: options.readiness },
        { provide: Metrics, useValue: new Metrics(options.gauges ?? []) },
      ],
    },
    adapter,
    { logger: nestLogger, abortOnError: false, bodyParser: false },
  );
  app.useGlobalGuards(new AccessGuard(options.verifier));
  app.useGlobalPipes(new StandardSchemaValidationPipe({ exceptionFactory: refusalOfIssues }));
  app.useGlobalFilters(filter);
  return app;
}
