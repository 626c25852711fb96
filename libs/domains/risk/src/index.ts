export { risk, riskSchema } from './risk.js';
export { ruleList } from './rules/rule.js';
