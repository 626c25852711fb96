export { accountId, bic, internalAccount, isIban, parseInternalAccount } from './account-numbers.js';
export { decimalsOf } from './currencies.js';
export {
  MAX_MINOR,
  currencyCode,
  formatMoney,
  moneyOrZero,
  positiveMoney,
  sameAmount,
  type Amount,
  type Money,
} from './money.js';
