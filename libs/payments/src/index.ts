export { Accounts, type AccountView } from './accounts/accounts.js';
export type { FileView } from './files/file-view.js';
export { PaymentFiles } from './files/payment-files.js';
export { paymentSideSchema } from './migration.js';
export type { PaymentOrder } from './orders/payment-order.js';
export { Payments, type PaymentView } from './payments.js';
export { createPaymentSide, type PaymentSide, type PaymentSideOptions } from './payment-side.js';
export type { Break, Reconciliation } from './reconciliation/reconcile.js';
