import type { JsonObject } from '@countersign/bpmn';

const each = (name: string, values: JsonObject[string][], others: JsonObject = {}) =>
  values.map((value) => ({ ...others, [name]: value }));

const INVOICE = { invoiceDocument: 'a.pdf', creditor: 'Mill', invoiceNumber: '1', reviewer: 'reviewer' };
const COUNTERPARTY = {
  overrideApproved: 'yes',
  complianceApproved: 'yes',
  droolsCountry: { highRisk: false },
};
const VACATION = { numberOfDays: 3, vacationMotivation: 'Rest', managerMotivation: 'Busy' };
const APPLICANT = { fullName: 'A. Applicant', dateOfBirth: '1985-04-12', address: 'High Street 1' };

/**
 * The variables that a model reads and does not set, by a pattern of its path. They are sent with the start and with
 * each completion. Each set is one way through the model; the first must lead to its end.
 */
export const INPUTS: [RegExp, JsonObject[]][] = [
  [/testCatchErrorOn\w+MultiInstance/, each('throwError', [false, true])],
  [/WithInParameters/, [{ testVar: 'one', anotherVar: 'two' }]],
  [/BetweenParallelPaths/, each('negotationFailed', [false, true], { developers: ['one', 'two'] })],
  [/testDivergingExclusiveGateway/, each('input', [1, 2, 3])],
  [/testAsyncExclusiveGateway|testDefaultSequenceFlow/, each('input', [1, 3, 5])],
  [/testInclusiveGatewayInEventSubProcess/, each('test2', [true, false], { test: true })],
  [/testCallActivityLocalVariables/, [{ name: 'in', output: 'out' }]],
  [/testNestedMultiInstanceTasks/, [{ subProcesses: ['a', 'b'], assignees: ['one', 'two'] }]],
  [/BasedOnCollection/, [{ assigneeList: ['one', 'two', 'three', 'four', 'five'] }]],
  [/testSequentialCallActivityWithList/, [{ list: ['one', 'two'] }]],
  [/testAsyncMi/, each('myList', [['one', 'two', 'three'], []])],

  [/7-code-examples\/VacationRequest/, each('approved', [true, false])],
  [/additional-approval/, each('approved', [true, false])],
  [/ssi-approval/, each('ssiApproved', ['yes', 'maybe', 'no'])],
  [
    /counterparty-onboarding/,
    [
      ...each('taxApproved', ['yes', 'maybe', 'no'], {
        ...COUNTERPARTY,
        gotoTax: 'yes',
        gotoCompliance: 'yes',
      }),
      { ...COUNTERPARTY, gotoTax: 'no', gotoCompliance: 'no', taxApproved: 'yes' },
    ],
  ],
  [
    /reviewSalesLead/,
    each('notEnoughInformation', ['false', 'true'], { customerName: 'Mill', details: 'More' }),
  ],
  [
    /examples\/VacationRequest.bpmn20/,
    each('vacationApproved', ['Approve', 'Reject'], { ...VACATION, resendRequest: 'Yes' }),
  ],
  [
    /Vacation_request/,
    each('vacationApproved', [true, false], { ...VACATION, resendRequest: 'No', employeeName: 'clerk' }),
  ],
  [
    /loan\.bpmn/,
    each('form_loanreview_outcome', ['Accept', 'Consider', 'Reject'], { form_advreview_outcome: 'Accept' }),
  ],
  [
    /invoice\.v2/,
    each('approved', [true, false], { ...INVOICE, amount: 900, invoiceCategory: 'Misc', clarified: true }),
  ],
  [/reviewInvoice/, [INVOICE]],
  [
    /kyc-agent/,
    [
      { ...APPLICANT, nextAction: 'finish', approved: true, humanResponse: 'Seen' },
      ...each('nextAction', ['create_customer_record', 'request_document'], {
        ...APPLICANT,
        approved: false,
        humanResponse: 'Seen',
      }),
    ],
  ],
  [
    /customer_onboarding/,
    each('riskLevel', ['yellow', 'green', 'red'], {
      approved: true,
      application: {},
      requestedDocumentDescription: 'Passport',
      uiBaseUrl: '/',
      document: null,
    }),
  ],
];
