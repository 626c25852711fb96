export { checkPaymentFile as default } from '../check-payment-file.js';
