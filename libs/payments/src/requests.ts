// The schemas by which the use cases check what callers send, for describing the API.
export { accountChange, accountControl, newAccount } from '@countersign/domain-kit';
export { ownList } from '@countersign/watchlist-files';
export { accountsQuery, changesQuery, newDeposit } from './accounts/accounts.js';
export { balanceQuery, entriesQuery, trialBalanceQuery } from './accounts/ledger.js';
export { fileQuery, lineQuery, uploadOptions } from './files/payment-files.js';
export { releaseRequest, returnRequest } from './follow-ups/follow-up-requests.js';
export { activityRequest } from './operations/operations.js';
export { paymentRequest } from './orders/payment-request.js';
export { change as ruleChange, historyQuery as ruleHistoryQuery } from './risk/risk-rules.js';
export {
  clearanceQuery,
  decision as listDecision,
  differenceQuery,
  listQuery,
  nameToScreen,
  revocation,
  useQuery,
} from './screening/compliance.js';
export { hitQuery } from './screening/stopped-hits.js';
export { searchRequest } from './search/search-request.js';
export { fileQuery as statementFileQuery, pageQuery as statementPageQuery } from './statements/statements.js';
