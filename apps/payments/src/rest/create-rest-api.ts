import { AuditModule, RecordRequests } from '@countersign/audit-api';
import { createHttpApp, type HttpAppOptions } from '@countersign/http';
import { SeamModule } from '@countersign/seam';
import multipart from '@fastify/multipart';
import { Module } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { API, type Api } from '../api.js';
import { isExemptFromAudit } from '../audit.js';
import { AccountsController } from './accounts/accounts.controller.js';
import { PAYMENT_API } from './api-description.js';
import { AuditedCasesController } from './operations/audited-cases.controller.js';
import { EventsController } from './sagas/events.controller.js';
import {
  ReleasesController,
  ReturnReasonsController,
  ReturnsController,
} from './payments/follow-ups.controller.js';
import { LedgerController } from './accounts/ledger.controller.js';
import { OperationsController } from './operations/operations.controller.js';
import { PaymentFilesController } from './payments/payment-files.controller.js';
import { PaymentsController } from './payments/payments.controller.js';
import { ProcessingController } from './operations/processing.controller.js';
import { RiskRulesController } from './compliance/risk-rules.controller.js';
import { SagasController } from './sagas/sagas.controller.js';
import { ScreeningController } from './compliance/screening.controller.js';
import { StatementsController } from './accounts/statements.controller.js';
import { TimelinesController } from './payments/timelines.controller.js';
import { WatchlistsController } from './compliance/watchlists.controller.js';

@Module({
  controllers: [
    PaymentsController,
    PaymentFilesController,
    ReturnsController,
    ReturnReasonsController,
    ReleasesController,
    TimelinesController,
    AccountsController,
    LedgerController,
    StatementsController,
    RiskRulesController,
    SagasController,
    EventsController,
    AuditedCasesController,
    WatchlistsController,
    ScreeningController,
    OperationsController,
    ProcessingController,
  ],
})
class ApiModule {}

const BODY_LIMIT_BYTES = 128 * 1024;
const RISK_RULES_LIMIT_BYTES = 512 * 1024;
/** A file is read as it arrives, and the largest takes minutes. */
const REQUEST_TIMEOUT_MS = 900_000;
const WATCHLIST_LIMIT_BYTES = 8 * 1024 * 1024;

/** Without `api`, it serves only the health checks and metrics. */
export async function createRestApi(
  api: Api | undefined,
  {
    consoleUrl,
    ...options
  }: Pick<HttpAppOptions, 'verifier' | 'readiness' | 'gauges'> & { consoleUrl: string | undefined },
): Promise<NestFastifyApplication> {
  const modules = api
    ? [
        { module: ApiModule, providers: [{ provide: API, useValue: api }] },
        SeamModule.of(api.seam),
        AuditModule.of(api.audit),
      ]
    : [];
  const app = await createHttpApp({
    ...options,
    modules,
    description: PAYMENT_API,
    bodyLimitBytes: BODY_LIMIT_BYTES,
    requestTimeoutMs: REQUEST_TIMEOUT_MS,
  });
  if (api) app.useGlobalInterceptors(new RecordRequests(api.audit, isExemptFromAudit));
  await app.register(multipart);
  app
    .getHttpAdapter()
    .getInstance()
    .addHook('onRoute', (route) => {
      if (route.url === '/v1/risk-rules') route.bodyLimit = RISK_RULES_LIMIT_BYTES;
      if (route.url === '/v1/watchlists/:source') route.bodyLimit = WATCHLIST_LIMIT_BYTES;
    });
  if (consoleUrl) {
    app.enableCors({
      origin: new URL(consoleUrl).origin,
      methods: ['GET', 'POST', 'PUT', 'PATCH'],
      maxAge: 600,
    });
  }
  return app;
}
