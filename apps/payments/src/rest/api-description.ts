import type { ApiDescription } from '@countersign/http';
import { requests as r } from '@countersign/payments';
import { correlationId } from '@countersign/runtime';
import { declaration, pauseRequest } from '@countersign/saga-host';
import { z } from 'zod';
import { listUpload } from './compliance/watchlists.controller.js';

export const PAYMENT_API: ApiDescription = {
  service: 'payments',
  title: 'Countersign: payments',
  requests: () => ({
    'POST /v1/payments': { body: r.paymentRequest.extend({ correlationId }) },
    'GET /v1/payments': { query: r.searchRequest },
    'POST /v1/payment-files': { query: r.uploadOptions, file: true, form: z.object({}) },
    'GET /v1/payment-files': { query: r.fileQuery },
    'GET /v1/payment-files/:id/lines': { query: r.lineQuery },
    'POST /v1/returns': { body: r.returnRequest.extend({ correlationId }) },
    'POST /v1/releases': { body: r.releaseRequest.extend({ correlationId }) },
    'PUT /v1/sagas/:name': { body: declaration },

    'POST /v1/accounts': { body: r.newAccount },
    'GET /v1/accounts': { query: r.accountsQuery },
    'PATCH /v1/accounts/:id': { body: r.accountChange },
    'POST /v1/accounts/:id/control': { body: r.accountControl },
    'GET /v1/accounts/:id/changes': { query: r.changesQuery },
    'POST /v1/accounts/:id/deposits': { body: r.newDeposit },
    'GET /v1/accounts/:id/balance': { query: r.balanceQuery },
    'GET /v1/accounts/:id/entries': { query: r.entriesQuery },
    'GET /v1/accounts/:id/statement': {
      query: r.statementPageQuery.extend({
        format: r.statementPageQuery.shape.format.or(r.statementFileQuery.shape.format),
      }),
    },
    'GET /v1/trial-balance': { query: r.trialBalanceQuery },

    'PUT /v1/risk-rules': { body: r.ruleChange },
    'GET /v1/risk-rules/versions': { query: r.ruleHistoryQuery },

    'POST /v1/watchlists': { query: listUpload, form: listUpload },
    'GET /v1/watchlists': { query: r.listQuery },
    'PUT /v1/watchlists/:source': { body: r.ownList },
    'GET /v1/watchlists/:source/versions': { query: r.listQuery },
    'GET /v1/watchlists/:source/versions/:version/changes': { query: r.differenceQuery },
    'POST /v1/watchlists/:source/versions/:version/decision': { body: r.listDecision },
    'POST /v1/screenings': { body: r.nameToScreen },
    'GET /v1/clearances': { query: r.clearanceQuery },
    'GET /v1/clearances/:id/uses': { query: r.useQuery },
    'POST /v1/clearances/:id/revoke': { body: r.revocation },
    'GET /v1/hits': { query: r.hitQuery },
    'GET /v1/hits.csv': { query: z.object(r.hitQuery.shape).omit({ after: true, limit: true }) },

    'GET /v1/operations/activity': { query: r.activityRequest },
    'POST /v1/processing/pause': { body: pauseRequest },
  }),
};
