import { Roles } from '@countersign/auth';

const STAFF = [Roles.operators, Roles.compliance, Roles.auditors] as const;

/** Who gets as far as each use case, by either protocol. Some use cases narrow it further, to a caller's own. */
export const ACCESS = {
  pay: [Roles.payments],
  read: [Roles.payments, Roles.compliance, Roles.operators, Roles.auditors],
  cancel: [Roles.payments, Roles.operators],
  followUp: [Roles.operators, Roles.compliance],
  readFollowUp: STAFF,
  staff: STAFF,
  operate: [Roles.operators],
  inspect: [Roles.operators, Roles.auditors],
  /** Never a payer: who knows the thresholds can stay just under them. */
  readRiskRules: STAFF,
  setRiskRules: [Roles.operators, Roles.supervisors],
  readLists: [Roles.compliance, Roles.supervisors, Roles.operators, Roles.auditors],
  decideLists: [Roles.supervisors],
  readHits: [Roles.compliance, Roles.auditors],
  revokeClearances: [Roles.compliance],
  declare: [Roles.sagaWorkers],
} as const;
