/** Every name here is invented. `funds` is deposited once. */
export const DEMO_ACCOUNTS = {
  bakery: {
    id: 'DEMO-BAKERY-EUR',
    name: 'Example Bakery GmbH',
    currency: 'EUR',
    debitableBy: ['client'],
    funds: '250000.00',
  },
  mill: {
    id: 'DEMO-MILL-EUR',
    name: 'Example Flour Mill BV',
    currency: 'EUR',
    debitableBy: ['client-2'],
    funds: '50000.00',
  },
  importer: {
    id: 'DEMO-IMPORTS-USD',
    name: 'Example Coffee Imports Inc',
    currency: 'USD',
    debitableBy: ['client'],
    funds: '100000.00',
  },
  loanFunding: {
    id: 'LOAN-FUNDING-EUR',
    name: 'Loan funding',
    currency: 'EUR',
    debitableBy: [],
    funds: '5000000.00',
  },
};

/** What the loan model may do over the seam. */
export const DEMO_MODEL_GRANTS = { loan: { sagas: ['payment'], accounts: [DEMO_ACCOUNTS.loanFunding.id] } };

/** At other banks. The numbers are the usual example IBANs of their countries. */
export const OUTSIDE_CREDITOR = {
  creditorAccount: 'DE89370400440532013000',
  creditorName: 'Example Oven Repairs AG',
};

export const WATCHLISTED_CREDITOR = {
  creditorAccount: 'GB82WEST12345698765432',
  creditorName: 'Example Embargoed Trading Ltd',
};
