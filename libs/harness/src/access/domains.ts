import { EVERY_SERVICE } from './common.js';
import { only, type Table } from './rules.js';

/** No person calls a domain: the payment service does, once it has checked who asks. */
const PAYMENT_SERVICE = only(['domains']);

export const DOMAINS: Table = {
  ...EVERY_SERVICE,

  'GeneralLedgerService.CaptureFinancialBookingLog': PAYMENT_SERVICE,
  'GeneralLedgerService.ControlFinancialBookingLog': PAYMENT_SERVICE,
  'GeneralLedgerService.RetrieveFinancialBookingLog': PAYMENT_SERVICE,
  'GeneralLedgerService.RetrieveTrialBalance': PAYMENT_SERVICE,
  'GeneralLedgerService.RetrieveLedgerAccounts': PAYMENT_SERVICE,
  'GeneralLedgerService.RetrieveAccountBalance': PAYMENT_SERVICE,
  'GeneralLedgerService.RetrieveAccountEntries': PAYMENT_SERVICE,

  'PositionKeepingService.InitiateFinancialPositionLog': PAYMENT_SERVICE,
  'PositionKeepingService.UpdateFinancialPositionLog': PAYMENT_SERVICE,
  'PositionKeepingService.ControlFinancialPositionLog': PAYMENT_SERVICE,
  'PositionKeepingService.RetrieveFinancialPositionLog': PAYMENT_SERVICE,
  'PositionKeepingService.RetrieveAccounts': PAYMENT_SERVICE,
  'PositionKeepingService.RetrieveAccountChanges': PAYMENT_SERVICE,
  'PositionKeepingService.EvaluateFinancialPositionLog': PAYMENT_SERVICE,
  'PositionKeepingService.InitiateReservation': PAYMENT_SERVICE,
  'PositionKeepingService.ControlReservation': PAYMENT_SERVICE,
  'PositionKeepingService.CaptureBooking': PAYMENT_SERVICE,
  'PositionKeepingService.ControlBooking': PAYMENT_SERVICE,
  'PositionKeepingService.RetrieveReservation': PAYMENT_SERVICE,

  'RiskService.EvaluateFraudEvaluationAssessment': PAYMENT_SERVICE,
  'RiskService.UpdateFraudEvaluationAssessment': PAYMENT_SERVICE,
  'RiskService.ControlFraudEvaluationAssessment': PAYMENT_SERVICE,
  'RiskService.RetrieveFraudEvaluationAssessment': PAYMENT_SERVICE,
  'RiskService.EvaluateLimitUsage': PAYMENT_SERVICE,
  'RiskService.UpdateRuleSet': PAYMENT_SERVICE,
  'RiskService.RetrieveRuleSets': PAYMENT_SERVICE,

  'ScreeningService.EvaluateRegulatoryComplianceAssessment': PAYMENT_SERVICE,
  'ScreeningService.ControlRegulatoryComplianceAssessment': PAYMENT_SERVICE,
  'ScreeningService.RetrieveRegulatoryComplianceAssessment': PAYMENT_SERVICE,
  'ScreeningService.EvaluateText': PAYMENT_SERVICE,
  'ScreeningService.UpdateWatchlist': PAYMENT_SERVICE,
  'ScreeningService.ControlWatchlist': PAYMENT_SERVICE,
  'ScreeningService.RetrieveWatchlists': PAYMENT_SERVICE,
  'ScreeningService.RetrieveWatchlistDifference': PAYMENT_SERVICE,
  'ScreeningService.InitiateClearance': PAYMENT_SERVICE,
  'ScreeningService.ControlClearance': PAYMENT_SERVICE,
  'ScreeningService.RetrieveClearances': PAYMENT_SERVICE,
  'ScreeningService.RetrieveClearanceUses': PAYMENT_SERVICE,
};
