export { risk, riskSchema } from './risk.js';
